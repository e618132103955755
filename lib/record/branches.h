/* The hardware's branch records: as the branches column, and as a call stack. */
#pragma once
#include "base/array.h"
#include "base/buf.h"
#include "record/record.h"

static inline size_t branches_count(const struct record_sample *sample)
{
	return sample->branches.len / sizeof(struct perf_branch_entry);
}

/* The newest is 0. */
static inline struct perf_branch_entry branches_at(const struct record_sample *sample, size_t index)
{
	struct perf_branch_entry entry;

	memcpy(&entry, sample->branches.ptr + index * sizeof entry, sizeof entry);
	return entry;
}

/* Whether the event's records are the open calls, not the last branches taken. */
static inline bool branches_are_calls(const struct perf_event_attr *attr)
{
	return attr->sample_type & PERF_SAMPLE_BRANCH_STACK &&
	       attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK;
}

static inline bool branches_in_kernel(uint64_t address)
{
	return address >> 63;
}

void branches_write(struct buf *out, const struct record_sample *sample);

/* A thread's open calls, the newest first. A zeroed set is empty. */
struct open_calls {
	ARRAY(struct perf_branch_entry);
	uint64_t newest_slot; /* where the hardware had the first */
	size_t from_hardware; /* the rest were kept from earlier samples */
	bool truncated;
};

/* Replaces the calls with a sample's. The hardware has depth slots, and overwrites the oldest
 * calls; with stitch, they are taken from the thread's last sample, where that overlaps. */
void branches_take_calls(struct open_calls *calls, const struct record_sample *sample, size_t depth,
			 bool stitch);
