/* Time off the CPU, as samples: each span from a thread's switch out to its switch in, weighted by
 * its length, with the stack at which it left. */
#pragma once
#include "base/idmap.h"
#include "record/transcript.h"

/* Set the first two in a zeroed struct; they are borrowed. */
struct wall {
	struct transcript *transcript;
	const struct transcript_event *event;
	struct idmap spans; /* by tid */
};

/* A sample of a thread that is on a CPU. */
void wall_running(struct wall *wall, const struct record *sample);
/* A sample taken as a thread leaves the CPU, which is blocked until we hear otherwise. */
void wall_leaves(struct wall *wall, const struct record *sample,
		 const struct perf_event_attr *attr);
/* The thread could run, and could since it left; or could from this time on. */
void wall_is_preempted(struct wall *wall, int32_t tid);
void wall_wakes(struct wall *wall, int32_t tid, uint64_t time_ns);
void wall_returns(struct wall *wall, int32_t tid, uint64_t time_ns);
/* Drops the thread's span, of which the end is not known. */
void wall_forget(struct wall *wall, int32_t tid);
/* Writes the spans that are still open, and frees all. */
void wall_finish(struct wall *wall, uint64_t time_ns);
