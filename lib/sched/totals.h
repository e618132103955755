/* Runs added up for each thread. A zeroed set is empty. */
#pragma once
#include "sched/history.h"

/* Of the times that are known. */
struct totals_sum {
	uint64_t count, sum_ns, least_ns, most_ns;
};

struct totals_bin {
	uint64_t value_ns, count;
};

struct totals_thread {
	int32_t pid, tid;
	struct buf comm; /* its last */
	uint64_t runs, migrations;
	struct totals_sum run, wait, delay, pre_migration;
	struct idmap delay_counts; /* each pointer is a count; totals_finish moves them to delays */
	ARRAY(struct totals_bin) delays;
};

struct totals {
	ARRAY(struct totals_thread *) threads;
	struct idmap alive;
};

/* False if a sum has overflowed. */
bool totals_add(struct totals *totals, const struct history_run *run);
/* The thread of this last run has ended, whether it was added or not; its tid is free. */
void totals_retire(struct totals *totals, const struct history_run *run);
/* All threads have. */
void totals_retire_all(struct totals *totals);
/* Puts the threads in order, the longest running first. Nothing may be added afterwards. */
void totals_finish(struct totals *totals);
/* The least delay that so many percent of them do not exceed, cut to four significant digits. */
uint64_t totals_delay_percentile(const struct totals_thread *thread, unsigned percent);
void totals_free(struct totals *totals);
