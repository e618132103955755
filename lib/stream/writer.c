#include "stream/writer.h"

#include <errno.h>
#include <fcntl.h>

enum { PIPE_SIZE = 1 << 20 }; /* the most that a user gets by default */

void writer_open(struct writer *writer, int fd)
{
	*writer = (struct writer){ .fd = fd };
	/* A larger pipe means fewer context switches. Where it is refused, only speed is lost. */
	writer->gifts.are_welcome = fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE) > 0;
}

bool writer_flush(struct writer *writer)
{
	if (writer->buf.len && !writer->error) {
		writer->flushed = true;
		if (!gifts_write(&writer->gifts, writer->fd, buf_str(&writer->buf)))
			writer->error = errno;
	}
	writer->buf.len = 0;
	return !writer->error;
}
