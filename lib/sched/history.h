/* From scheduler events in time order to runs: the stays of threads on CPUs.
 * A time is given only if the events at both its ends were seen, with none missing between. */
#pragma once
#include "base/idmap.h"
#include "sched/events.h"

#define HISTORY_UNKNOWN UINT64_MAX

/* Text is as the stream spells it, and lives until the next event. */
struct history_run {
	uint64_t end_ns;
	uint32_t cpu;
	int32_t pid, tid; /* pid is -1 if not known; tid is 0 for an idle CPU */
	struct str comm, state;
	uint64_t wait_ns; /* from the end of its last run to the start of this one */
	uint64_t delay_ns; /* the part of that in which it could have run */
	uint64_t pre_migration_ns; /* the part of that before its last move to another CPU */
	uint64_t run_ns;
	uint32_t migrations; /* since its last run */
	int32_t waker_tid; /* -1 if none is known */
	struct str waker;
	bool is_last; /* the thread has ended */
};

/* A zeroed history is empty. */
struct history {
	struct idmap threads;
	ARRAY(struct history_cpu) cpus;
	uint64_t gaps;
	struct history_thread *ended; /* kept for the run that was last given */
};

/* True if the event ends a run. */
bool history_take(struct history *history, const struct sched_event *event,
		  struct history_run *run);

/* Events are missing here. */
static inline void history_note_gap(struct history *history)
{
	history->gaps++;
}

/* Leaves it empty. */
void history_free(struct history *history);

/* Idle threads all have the tid 0, and are told apart by their CPUs. */
static inline uint64_t history_key(int32_t tid, uint32_t cpu)
{
	return tid ? (uint32_t)tid : (uint64_t)(cpu + 1) << 32;
}
