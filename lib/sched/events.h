/* The scheduler's tracepoints out of a samples stream, raw or symbolized. */
#pragma once
#include "stream/reader.h"
#include "trace/tracepoint.h"

enum sched_kind { SCHED_OTHER_EVENT, SCHED_SWITCH, SCHED_WAKE, SCHED_BIRTH, SCHED_MIGRATE };

/* Text is as the stream spells it, and lives until the next event. */
struct sched_event {
	enum sched_kind kind;
	uint64_t time_ns;
	uint32_t cpu;
	int32_t pid, tid; /* the thread that was running; -1 if not known */
	struct str comm;

	int32_t subject; /* the thread that leaves the CPU, is woken or is moved */
	int32_t next; /* this and the rest are for a switch */
	struct str subject_comm, state;
};

/* For one section. A zeroed one is ready for sched_events_take_meta. */
struct sched_events {
	ARRAY(struct sched_source *) sources;
	int time, cpu, pid, tid, comm, event, payload, args; /* columns */
	bool has_switch, has_waking, has_migrate;
	struct engine engine;
	struct buf bytes, spelt;
};

/* Takes #event and #format lines, and ignores the others. */
void sched_events_take_meta(struct sched_events *events, struct str line);
bool sched_events_take_columns(struct sched_events *events, const struct columns *columns,
			       struct err *err);
bool sched_events_decode(struct sched_events *events, const struct fields *fields,
			 struct sched_event *event, struct err *err);
/* Leaves it zeroed. */
void sched_events_free(struct sched_events *events);
