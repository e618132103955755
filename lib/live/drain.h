/* From a sampler's rings, through a transcript, to a backlog of output with a bound. */
#pragma once
#include "live/recorder.h"
#include "live/sampler.h"
#include "record/readings.h"
#include "record/wall.h"

/* The caller sets the first part in a zeroed struct; all is borrowed. */
struct drain {
	struct sampler *sampler;
	struct transcript *transcript;
	struct buf *out; /* the transcript's */
	struct backlog *backlog;
	size_t backlog_limit; /* past it samples are dropped and counted, but nothing else is */
	struct recorder recorder; /* stands before the backlog, if it has a size */
	struct wall wall; /* for events with a role */
	size_t woken_tid_at; /* in the payload of ROLE_WAKING */

	uint64_t samples, lost; /* of all events, so far */
	uint64_t lost_records; /* not yet written */
	bool dropping; /* the last sample found the backlog full */
	bool overflowed; /* a ring has, since the losses were last read */
	struct readings readings;
	struct idmap chosen; /* for overlapping counters: tid to the ones that are listened to */
};

/* Takes the records up to until_ns. Their lines are passed on only when a batch is full. */
void drain_rings(struct drain *drain, uint64_t until_ns);
/* Writes what has been lost since the last call; with is_last, for whatever reason. */
void drain_write_losses(struct drain *drain, bool is_last);
/* Passes on what is in out. */
void drain_flush(struct drain *drain);
void drain_free(struct drain *drain);
