/* Which records count: by the values of their columns, and by their time. A zeroed filter passes
 * everything. */
#pragma once
#include "hist/stacks.h"

struct filter_set {
	const char *column; /* borrowed */
	enum key_role role;
	struct dict values; /* as the stream spells them */
	bool excludes; /* the values are those that do not pass */
};

struct filter_span {
	uint64_t first_ns, last_ns;
};

struct filter {
	ARRAY(struct filter_set) sets; /* a record must pass each */
	ARRAY(struct filter_span) spans; /* and lie in one of these, if there are any */
};

/* Adds raw bytes to the column's set. */
void filter_add(struct filter *filter, const char *column, struct str value, bool excludes);

static inline bool filter_set_passes(const struct filter_set *set, struct str value)
{
	return !dict_find(&set->values, value) == set->excludes;
}

bool filter_passes_time(const struct filter *filter, uint64_t time_ns);
/* Asks only the sets that are about code: dso, sym and mode. */
bool filter_passes_frame(const struct filter *filter, const struct stack_frame *frame);
