/* The records of several rings, in time order. */
#pragma once
#include "live/ring.h"

/* record dies on return. */
typedef void merge_fn(struct str record, void *context);

/* Passes on the records up to until_ns, and leaves later ones in their rings. attr tells where a
 * record has its time. */
void merge_rings(struct ring *rings, size_t count, const struct perf_event_attr *attr,
		 uint64_t until_ns, merge_fn *emit, void *context);
