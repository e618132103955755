#include "live/backlog.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/thread.h"

struct chunk {
	struct chunk *next;
	size_t size;
	char bytes[];
};

struct backlog {
	int fd;
	pthread_t thread;
	atomic_size_t size;
	atomic_int error;

	pthread_mutex_t lock; /* for the rest */
	pthread_cond_t changed;
	struct chunk *first, *last;
	bool closing;
};

/* NULL once the backlog is closing and empty. */
static struct chunk *take_chunk(struct backlog *backlog)
{
	pthread_mutex_lock(&backlog->lock);
	while (!backlog->first && !backlog->closing)
		pthread_cond_wait(&backlog->changed, &backlog->lock);
	struct chunk *chunk = backlog->first;

	if (chunk)
		backlog->first = chunk->next;
	pthread_mutex_unlock(&backlog->lock);
	return chunk;
}

static void *write_chunks(void *argument)
{
	struct backlog *backlog = argument;

	for (struct chunk *chunk; (chunk = take_chunk(backlog)); free(chunk)) {
		if (!backlog->error &&
		    !file_write_all(backlog->fd, (struct str){ chunk->bytes, chunk->size }))
			backlog->error = errno;
		backlog->size -= chunk->size;
	}
	return NULL;
}

struct backlog *backlog_open(int fd, struct err *err)
{
	struct backlog *backlog = xmalloc(sizeof *backlog);

	*backlog = (struct backlog){ .fd = fd,
				     .lock = PTHREAD_MUTEX_INITIALIZER,
				     .changed = PTHREAD_COND_INITIALIZER };
	if (thread_start(&backlog->thread, write_chunks, backlog, err))
		return backlog;
	free(backlog);
	return NULL;
}

void backlog_add(struct backlog *backlog, struct str bytes)
{
	if (!bytes.len)
		return;
	struct chunk *chunk = xmalloc(sizeof *chunk + bytes.len);

	*chunk = (struct chunk){ .size = bytes.len };
	memcpy(chunk->bytes, bytes.ptr, bytes.len);
	backlog->size += bytes.len;
	pthread_mutex_lock(&backlog->lock);
	*(backlog->first ? &backlog->last->next : &backlog->first) = chunk;
	backlog->last = chunk;
	pthread_mutex_unlock(&backlog->lock);
	pthread_cond_signal(&backlog->changed);
}

size_t backlog_size(struct backlog *backlog)
{
	return backlog->size;
}

int backlog_error(struct backlog *backlog)
{
	return backlog->error;
}

int backlog_close(struct backlog *backlog)
{
	pthread_mutex_lock(&backlog->lock);
	backlog->closing = true;
	pthread_mutex_unlock(&backlog->lock);
	pthread_cond_signal(&backlog->changed);
	pthread_join(backlog->thread, NULL);
	int error = backlog->error;

	free(backlog);
	return error;
}
