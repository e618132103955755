/* From a sampler's rings, through a transcript, to a backlog of output with a bound. */
#pragma once
#include "live/backlog.h"
#include "live/sampler.h"

/* Set the first five in a zeroed struct; they are borrowed. out is the transcript's. */
struct drain {
	struct sampler *sampler;
	struct transcript *transcript;
	struct buf *out;
	struct backlog *backlog;
	size_t backlog_limit; /* past it samples are dropped and counted, but nothing else is */

	uint64_t samples, lost; /* of all events, so far */
	uint64_t lost_records; /* not yet written */
	bool overflowed; /* a ring has, since the losses were last read */
	struct idmap chosen; /* for overlapping counters: tid to the ones that are listened to */
};

/* Takes the records up to until_ns, and hands all their lines to the backlog. UINT64_MAX is the
 * last time. */
void drain_rings(struct drain *drain, uint64_t until_ns);
/* Hands what is in out to the backlog. */
void drain_flush(struct drain *drain);
void drain_free(struct drain *drain);
