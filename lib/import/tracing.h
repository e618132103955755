/* A recording's copy of tracefs: the formats of its tracepoints. All of it borrows from the data.
 */
#pragma once
#include "base/array.h"
#include "base/cursor.h"

struct traced_event {
	uint64_t id; /* the config of its attr */
	struct str system, name, format;
};

struct tracing {
	ARRAY(struct traced_event) events;
	unsigned long_size;
	struct str printk_formats;
};

/* Adds to a zeroed or earlier one. False for damaged data, of which it keeps what was sound. */
bool tracing_parse(struct tracing *tracing, struct str data);
/* NULL if there is none. */
const struct traced_event *tracing_find(const struct tracing *tracing, uint64_t id);
