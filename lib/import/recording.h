/* What a recording says about itself: its events, its machine and its files' build ids.
 * A file has all this in its header and after its data; a pipe has it in records. */
#pragma once
#include "base/dict.h"
#include "base/idmap.h"
#include "import/format.h"
#include "import/tracing.h"
#include "proc/origin.h"
#include "record/transcript.h"

struct recorded_event {
	struct perf_event_attr attr;
	char *name; /* NULL until it is told */

	/* The replay's: */
	struct transcript_event stream; /* open once it has an attr */
	uint64_t lost_in_rings, lost_in_summary, lost_told;
};

/* A zeroed recording is empty. Everything in it is a copy, and lives until recording_free. */
struct recording {
	ARRAY(struct recorded_event *) events;
	struct idmap events_by_id; /* an event has one for each CPU or thread */
	struct origin origin;
	int cpus_present;
	uint64_t first_sample_ns, last_sample_ns; /* 0 if not told */
	struct tracing tracing;
	uint64_t branch_depth; /* of the hardware's record; 0 if not told */
	struct dict build_ids; /* paths to struct str, of bytes */
	struct dict names_by_config; /* to struct str; how the oldest perf names events */
	struct arena arena;
};

/* attr is of any size, and ids holds 64 bits for each. */
void recording_add_event(struct recording *recording, struct str attr, struct str ids);
/* These four are false for damaged input, of which they keep what was sound. */
bool recording_take_feature(struct recording *recording, uint64_t feature, struct str bytes);
bool recording_take_event_types(struct recording *recording, struct str bytes);
bool recording_take_build_id(struct recording *recording, struct str record);
bool recording_take_event_update(struct recording *recording, struct str record);
/* Absent if the recording has none for this path. */
struct str recording_build_id(const struct recording *recording, struct str path);
void recording_free(struct recording *recording);

struct recorded_event *recording_find_event(const struct recording *recording, struct str record);

/* The event that a kernel record belongs to; NULL for a sample with an id that none has. The
 * recording must have an event. */
static inline struct recorded_event *recording_event_of(const struct recording *recording,
							struct str record)
{
	return recording->events.count == 1 ? recording->events.items[0]
					    : recording_find_event(recording, record);
}
