/* Batched output. Callers add to buf, and say where it may be cut: after whole lines. */
#pragma once
#include "base/buf.h"
#include "base/gifts.h"

enum { WRITER_BATCH = 128 << 10 };

struct writer {
	struct buf buf;
	int fd;
	int error; /* the errno of the first failed write; later output is dropped */
	bool flushed; /* something has been handed to fd */
	struct gifts gifts;
};

/* Does not own fd. */
void writer_open(struct writer *writer, int fd);
bool writer_flush(struct writer *writer);

/* buf ends with a whole line: write it out if a batch is full. */
static inline void writer_commit(struct writer *writer)
{
	if (writer->buf.len >= WRITER_BATCH)
		writer_flush(writer);
}

static inline void writer_end_line(struct writer *writer)
{
	buf_add_char(&writer->buf, '\n');
	writer_commit(writer);
}

static inline void writer_line(struct writer *writer, struct str line)
{
	buf_add(&writer->buf, line);
	writer_end_line(writer);
}
