/* The events whose names are the same on every machine. */
#pragma once
#include "event/event.h"

enum tool_event {
	TOOL_DURATION_TIME,
	TOOL_USER_TIME,
	TOOL_SYSTEM_TIME,
	TOOL_NUM_CPUS,
	TOOL_NUM_CPUS_ONLINE,
	TOOL_NUM_CORES,
	TOOL_NUM_DIES,
	TOOL_NUM_PACKAGES,
	TOOL_SMT_ON,
	TOOL_HAS_PMEM,
};

struct generic_event {
	enum event_kind kind; /* hardware, software or tool */
	unsigned config;
	const char *name, *alias, *description, *unit;
	bool kernel_only;
};

/* Ends with a row that has no name. */
extern const struct generic_event generic_events[];

/* By name or alias, in any case; NULL if there is none. */
const struct generic_event *generic_find(struct str name);

/* The type and config of a hardware, cache or raw event, which the cores' PMUs count. */
bool generic_parse_core(struct str name, uint32_t *type, uint64_t *config);

/* Replaces the contents of name and description with those of the index-th cache event; false
 * after the last. */
bool generic_cache_at(size_t index, struct buf *name, struct buf *description);
