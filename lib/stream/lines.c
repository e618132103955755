#include "stream/lines.h"

#include <errno.h>

#include "base/file.h"

enum { READ_SIZE = 128 << 10 };

static void drop_taken(struct lines *lines)
{
	struct str unread = lines_unread(lines);

	if (!lines->next)
		return;
	memmove(lines->buf.data, unread.ptr, unread.len);
	lines->whole = lines->whole > lines->next ? lines->whole - lines->next : 0;
	lines->buf.len = unread.len;
	lines->next = 0;
}

bool lines_fill(struct lines *lines, struct err *err)
{
	drop_taken(lines);
	char *into = buf_reserve(&lines->buf, READ_SIZE + SCAN_WIDTH);
	ssize_t got = file_read_some(lines->fd, into, READ_SIZE);

	if (got < 0)
		return fail_errno(err, "cannot read");
	/* Scans run past the data; what they meet there should at least be defined. */
	memset(into + got, 0, SCAN_WIDTH);
	const char *first_end = memchr(into, '\n', (size_t)got);

	if ((size_t)((first_end ?: into + got) - lines->buf.data) - lines->whole > STREAM_MAX_LINE)
		return fail(err, E2BIG, "a line is longer than %d MiB", STREAM_MAX_LINE >> 20);
	if (first_end)
		lines->whole =
			(size_t)((char *)memrchr(into, '\n', (size_t)got) + 1 - lines->buf.data);
	lines->buf.len += (size_t)got;
	lines->at_eof = !got;
	return true;
}

void lines_skip(struct lines *lines, size_t count)
{
	lines->next += count;
}

void lines_free(struct lines *lines)
{
	buf_free(&lines->buf);
}
