#include "peek.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/file.h"
#include "common/stage.h"

void peek_init(struct peek *peek, struct input *input)
{
	*peek = (struct peek){ .input = input, .spool = -1, .pipe = -1 };
}

void peek_forget(struct peek *peek)
{
	lines_free(&peek->lines);
	peek->lines = (struct lines){ 0 };
}

void peek_catch_up(struct peek *peek)
{
	const struct lines *first = &peek->input->reader.lines;
	struct str unread = lines_unread(first);

	if (peek->lines.number > first->number)
		return;
	peek->lines =
		(struct lines){ .at_eof = first->at_eof,
				.number = first->number,
				.buf = peek->lines.buf,
				.whole = first->whole > first->next ? first->whole - first->next
								    : 0 };
	peek->lines.buf.len = 0;
	buf_add(&peek->lines.buf, unread);
	memset(buf_reserve(&peek->lines.buf, SCAN_WIDTH), 0, SCAN_WIDTH);
	peek->offset = lseek(first->fd, 0, SEEK_CUR);
}

static const char *spool_dir(void)
{
	const char *dir = getenv("TMPDIR");

	return dir && *dir ? dir : "/tmp";
}

static _Noreturn void spool_failed(void)
{
	stage_fail(
		STATUS_FAILURE,
		"cannot keep the input in %s while looking ahead for names: %s; set TMPDIR, or read the stream from a file",
		spool_dir(), strerror(errno));
}

/* Appended to at its end, and read by the first reader at the descriptor's own offset. */
static void spool(struct peek *peek, struct str bytes)
{
	struct lines *first = &peek->input->reader.lines;

	if (peek->spool < 0) {
		AUTO_FREE char *path = xasprintf("%s/symbolize.XXXXXX", spool_dir());

		if ((peek->spool = mkostemp(path, O_CLOEXEC)) < 0 || unlink(path) < 0)
			spool_failed();
	}
	while (bytes.len) {
		ssize_t put = pwrite(peek->spool, bytes.ptr, bytes.len, peek->spooled);

		if (put < 0)
			spool_failed();
		peek->spooled += put;
		bytes = str_between(bytes.ptr + put, bytes.ptr + bytes.len);
	}
	peek->offset = peek->spooled;
	if (peek->pipe < 0) {
		peek->pipe = first->fd;
		first->fd = peek->spool;
	}
}

/* A fault in the input is left for the first reader to meet and report in its place. */
static enum peek_result fill_from_file(struct peek *peek, int fd)
{
	off_t first_offset = lseek(fd, 0, SEEK_CUR);
	struct err err;

	lseek(fd, peek->offset, SEEK_SET);
	peek->lines.fd = fd;
	bool got = lines_fill(&peek->lines, &err) && !peek->lines.at_eof;

	peek->offset = lseek(fd, 0, SEEK_CUR);
	lseek(fd, first_offset, SEEK_SET);
	return got ? PEEK_MORE : PEEK_END;
}

static enum peek_result fill_from_pipe(struct peek *peek, int timeout_ms)
{
	struct lines *first = &peek->input->reader.lines;
	int first_fd = first->fd, pipe = peek->pipe < 0 ? first_fd : peek->pipe;
	size_t had = lines_unread(&peek->lines).len;
	struct err err;

	stage_flush();
	first->fd = pipe;
	bool ready = input_wait(peek->input, timeout_ms);

	first->fd = first_fd;
	if (!ready)
		return PEEK_IDLE;
	peek->lines.fd = pipe;
	/* These bytes have left the pipe, so the first reader could not meet the fault again. */
	if (!lines_fill(&peek->lines, &err))
		stage_fail(STATUS_FAILURE, "%s:%" PRIu64 ": %s", peek->input->reader.name,
			   peek->lines.number + 1, err.text);
	if (peek->lines.at_eof)
		return PEEK_END;
	struct str unread = lines_unread(&peek->lines);

	spool(peek, str_between(unread.ptr + had, unread.ptr + unread.len));
	return PEEK_MORE;
}

enum peek_result peek_fill(struct peek *peek, int timeout_ms)
{
	if (peek->lines.at_eof)
		return PEEK_END;
	if (peek->offset >= 0 && (peek->pipe < 0 || peek->offset < peek->spooled))
		return fill_from_file(peek, peek->input->reader.lines.fd);
	return fill_from_pipe(peek, timeout_ms);
}

void peek_drained(struct peek *peek)
{
	if (peek->pipe < 0 || lseek(peek->spool, 0, SEEK_CUR) < peek->spooled)
		return;
	peek->input->reader.lines.fd = peek->pipe;
	peek->pipe = -1;
	peek->spooled = 0;
	file_close(&peek->spool);
}
