/* Stretches of addresses that are gathered once, sorted, and then searched. Unlike ranges they
 * may overlap or share a start, as symbols do. A zeroed set is empty. */
#pragma once
#include <stdint.h>

#include "base/array.h"

struct span {
	uint64_t start;
	uint32_t size;
	uint32_t index; /* the owner's */
};

struct spans {
	ARRAY(struct span);
};

/* By start, keeping the order of equals, in linear time. */
void spans_sort(struct spans *spans);
/* How many start at or before address: the index of the first that starts after it. */
size_t spans_rank(const struct spans *spans, uint64_t address);
/* The last that starts at or before address, if it also covers it. */
const struct span *spans_find(const struct spans *spans, uint64_t address);

static inline uint64_t span_end(const struct span *span)
{
	return span->start + span->size;
}
