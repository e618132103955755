/* One of the kernel's sample rings, read in place. */
#pragma once
#include <linux/perf_event.h>
#include <stdint.h>

#include "base/str.h"

struct ring {
	struct perf_event_mmap_page *control;
	char *data;
	size_t size; /* of the data; a power of two */
	uint64_t head, tail;
	uint64_t last_tail; /* at the last refresh */
	int fd; /* -1 for one that ring_make made */
	bool was_full; /* or so nearly that records may have been lost; the caller clears it */
};

/* Maps size bytes of an event's ring, and then owns fd. On failure the cause is in errno. */
bool ring_map(struct ring *ring, int fd, size_t size);
void ring_close(struct ring *ring);

/* A ring of our own, for good. One thread writes through the struct, and one reads through a copy.
 */
struct ring ring_make(size_t size);
/* False if there is no room. */
bool ring_push(struct ring *ring, struct str record);
/* For the writer. */
size_t ring_unread(const struct ring *ring);

/* Learns of the records written since the last call. */
void ring_refresh(struct ring *ring);
/* The oldest record, or absent. It is copied to spill, which has room for any record, only if it
 * wraps around. */
struct str ring_peek(const struct ring *ring, char spill[static UINT16_MAX]);
/* Hands that record's room back to the kernel. */
void ring_pop(struct ring *ring, struct str record);
