#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/num.h"

void file_close(int *fd)
{
	int kept = errno;

	if (*fd >= 0)
		close(*fd);
	*fd = -1;
	errno = kept;
}

void file_closedir(DIR **dir)
{
	if (*dir)
		closedir(*dir);
}

static bool ready_to_retry(int fd, short direction)
{
	if (errno != EAGAIN)
		return errno == EINTR;
	poll(&(struct pollfd){ .fd = fd, .events = direction }, 1, -1);
	return true;
}

ssize_t file_read_some(int fd, void *into, size_t size)
{
	ssize_t got;

	do
		got = read(fd, into, size);
	while (got < 0 && ready_to_retry(fd, POLLIN));
	return got;
}

bool file_read_rest(int fd, struct buf *out)
{
	for (;;) {
		char *into = buf_reserve(out, 4096);
		ssize_t got = file_read_some(fd, into, out->capacity - out->len - 1);

		if (got <= 0)
			return got == 0;
		out->len += (size_t)got;
	}
}

bool file_write_all(int fd, struct str bytes)
{
	while (bytes.len) {
		ssize_t put = write(fd, bytes.ptr, bytes.len);

		if (put >= 0)
			bytes = str_between(bytes.ptr + put, bytes.ptr + bytes.len);
		else if (!ready_to_retry(fd, POLLOUT))
			return false;
	}
	return true;
}

__attribute__((format(printf, 2, 0))) static bool
read_formatted(struct buf *out, const char *path_format, va_list args)
{
	char path[PATH_MAX];

	out->len = 0;
	if (vsnprintf(path, sizeof path, path_format, args) >= (int)sizeof path) {
		errno = ENAMETOOLONG;
		return false;
	}
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);

	return fd >= 0 && file_read_rest(fd, out);
}

bool file_read(struct buf *out, const char *path_format, ...)
{
	va_list args;

	va_start(args, path_format);
	bool done = read_formatted(out, path_format, args);
	va_end(args);
	return done;
}

int64_t file_read_integer(int64_t fallback, const char *path_format, ...)
{
	SCOPED(buf_free) struct buf text = { 0 };
	int64_t value = fallback;
	va_list args;

	va_start(args, path_format);
	if (read_formatted(&text, path_format, args))
		num_parse_i64(str_trim(buf_str(&text)), &value);
	va_end(args);
	return value;
}
