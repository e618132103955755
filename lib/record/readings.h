/* Samples that carry the counts of their whole group, as those of {a,b}:S do. */
#pragma once
#include "base/dict.h"
#include "record/transcript.h"

/* The event of the counter with this id; NULL if there is none. */
typedef const struct transcript_event *readings_event_fn(void *context, uint64_t id);

/* Set the first two in a zeroed struct. */
struct readings {
	readings_event_fn *event_of;
	void *context;
	struct dict last; /* each counter's count when it was last read */
};

/* Whether the event's samples are for readings_transcribe, in place of transcript_sample. */
static inline bool readings_apply(const struct perf_event_attr *attr)
{
	return attr->sample_type & PERF_SAMPLE_READ && attr->read_format & PERF_FORMAT_ID;
}

/* Writes one sample for each counter that has moved, weighted by how far. leader is the attr that
 * the record was decoded with. False if a counter has no event. */
bool readings_transcribe(struct readings *readings, struct transcript *transcript,
			 const struct record *record, const struct perf_event_attr *leader);
void readings_free(struct readings *readings);
