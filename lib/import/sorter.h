/* Puts a recording's records in time order; those of one time keep the order of their arrival.
 *
 * perf writes each CPU's ring in turn, so a recording is a series of long ascending runs. Only the
 * runs are listed, and merged. Records in a mapped file stay where they are; others are copied,
 * to memory up to a bound and to a scratch file beyond it. */
#pragma once
#include "base/array.h"
#include "base/err.h"
#include "import/format.h"

/* Where records came from, for messages. */
struct place {
	uint64_t offset;
	uint32_t file; /* 0, or 1 + N for a folder's data.N */
	bool packed; /* offset is that of the compressed record around them */
};

/* Whole records that follow one another both in memory and in time. */
struct run {
	struct str records;
	struct place place;
	uint64_t first_ns, last_ns, arrival;
	struct chunk *chunk; /* NULL unless they are copies */
};

/* Must agree with what sorter_add was told. Leaves *time_ns alone if the record has no time. */
typedef void sorter_time_fn(void *context, struct str record, uint64_t *time_ns);

/* Set the first three in a zeroed struct. */
struct sorter {
	sorter_time_fn *time_of;
	void *context;
	size_t memory_limit;

	struct run open; /* the one that is still growing */
	ARRAY(struct run) heap;
	uint64_t arrivals;
	ARRAY(struct chunk *) chunks; /* the last is being filled */
	size_t in_memory, scratch_size;
	int scratch_fd; /* open once scratch_size is above 0 */
};

void sorter_start_run(struct sorter *sorter, struct str record, uint64_t time_ns,
		      const struct place *place, struct chunk *chunk);

static inline bool sorter_extend_run(struct sorter *sorter, struct str record, uint64_t time_ns)
{
	struct run *run = &sorter->open;

	if (!run->records.len || record.ptr != run->records.ptr + run->records.len ||
	    time_ns < run->last_ns)
		return false;
	run->records.len += record.len;
	run->last_ns = time_ns;
	return true;
}

/* For a record that outlives the sorter. */
static inline void sorter_add(struct sorter *sorter, struct str record, uint64_t time_ns,
			      const struct place *place)
{
	if (!sorter_extend_run(sorter, record, time_ns))
		sorter_start_run(sorter, record, time_ns, place, NULL);
}

/* Fails if the scratch file does. */
bool sorter_add_copy(struct sorter *sorter, struct str record, uint64_t time_ns,
		     const struct place *place, struct err *err);
/* The earliest records, if any are no later than limit_ns. They live until the next call. */
bool sorter_take(struct sorter *sorter, uint64_t limit_ns, struct run *taken);
/* Lets go of the pages of the scratch file, which come back when they are needed. */
void sorter_shed(struct sorter *sorter);
void sorter_free(struct sorter *sorter);
