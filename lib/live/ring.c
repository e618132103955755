#include "live/ring.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/mem.h"

bool ring_map(struct ring *ring, int fd, size_t size)
{
	size_t page = (size_t)getpagesize();
	char *start = mmap(NULL, page + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (start == MAP_FAILED)
		return false;
	*ring = (struct ring){ (void *)start, start + page, size, .fd = fd };
	return true;
}

void ring_close(struct ring *ring)
{
	munmap(ring->control, (size_t)getpagesize() + ring->size);
	close(ring->fd);
}

struct ring ring_make(size_t size)
{
	return (struct ring){ xcalloc(1, sizeof(struct perf_event_mmap_page)), xmalloc(size), size,
			      .fd = -1 };
}

size_t ring_unread(const struct ring *ring)
{
	return ring->head - __atomic_load_n(&ring->control->data_tail, __ATOMIC_ACQUIRE);
}

bool ring_push(struct ring *ring, struct str record)
{
	size_t at = ring->head & (ring->size - 1), first = MIN(record.len, ring->size - at);

	if (record.len > ring->size - ring_unread(ring))
		return false;
	memcpy(ring->data + at, record.ptr, first);
	memcpy(ring->data, record.ptr + first, record.len - first);
	ring->head += record.len;
	__atomic_store_n(&ring->control->data_head, ring->head, __ATOMIC_RELEASE);
	return true;
}

void ring_refresh(struct ring *ring)
{
	/* Acquire, or we could see the new head before the bytes behind it. */
	ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
	ring->was_full |= ring->head - ring->last_tail + UINT16_MAX >= ring->size;
	ring->last_tail = ring->tail;
}

struct str ring_peek(const struct ring *ring, char spill[static UINT16_MAX])
{
	if (ring->tail == ring->head)
		return (struct str){ 0 };
	size_t at = ring->tail & (ring->size - 1), room = ring->size - at;
	/* Records are 8-aligned, so a header never wraps. */
	size_t size = ((const struct perf_event_header *)(ring->data + at))->size;

	if (size <= room)
		return (struct str){ ring->data + at, size };
	memcpy(spill, ring->data + at, room);
	memcpy(spill + room, ring->data, size - room);
	return (struct str){ spill, size };
}

void ring_pop(struct ring *ring, struct str record)
{
	ring->tail += record.len;
	/* Release, because the kernel may overwrite at once what we hand back. */
	__atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
}
