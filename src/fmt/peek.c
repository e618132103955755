#include "fmt/peek.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "common/stop.h"
#include "stream/format.h"

#define MARKED_MAGIC "\xef\xbb\xbf" STREAM_MAGIC

enum { PEEK_SIZE = sizeof MARKED_MAGIC - 1, RETRY_MS = 5 };

static ssize_t peek_pipe(int fd, char *into)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) < 0)
		return -1;
	AUTO_CLOSE int reading = ends[0], writing = ends[1];
	ssize_t got = tee(fd, writing, PEEK_SIZE, 0);

	return got > 0 ? read(reading, into, (size_t)got) : got;
}

static bool is_magic(struct str start)
{
	return str_starts(start, STREAM_MAGIC) || str_starts(start, MARKED_MAGIC);
}

static bool may_become_magic(struct str start)
{
	return !strncmp(start.ptr, STREAM_MAGIC, start.len) ||
	       !strncmp(start.ptr, MARKED_MAGIC, start.len);
}

static bool peek_live(int fd, bool is_socket)
{
	/* The source of a pipeline may write its first byte only after Ctrl-C. */
	stop_sit_out_interrupt();
	for (;;) {
		struct pollfd waiting = { fd, POLLIN | POLLRDHUP };
		char bytes[PEEK_SIZE];

		while (poll(&waiting, 1, -1) < 0 && errno == EINTR)
			continue;
		ssize_t got =
			is_socket ? recv(fd, bytes, sizeof bytes, MSG_PEEK) : peek_pipe(fd, bytes);
		struct str start = { bytes, got > 0 ? (size_t)got : 0 };

		if (got <= 0 || is_magic(start) || !may_become_magic(start) ||
		    waiting.revents & (POLLHUP | POLLRDHUP))
			return is_magic(start);
		/* Nothing waits for "more than there is", short of taking what there is. */
		poll(NULL, 0, RETRY_MS);
	}
}

bool peek_is_stream(int fd)
{
	char bytes[PEEK_SIZE];
	struct stat status;

	if (fstat(fd, &status) < 0)
		return false;
	if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
		return peek_live(fd, S_ISSOCK(status.st_mode));
	ssize_t got = S_ISREG(status.st_mode)
			      ? pread(fd, bytes, sizeof bytes, lseek(fd, 0, SEEK_CUR))
			      : 0;

	return got > 0 && is_magic((struct str){ bytes, (size_t)got });
}
