#include "record/readings.h"

static uint64_t advance(struct readings *readings, uint64_t id, int32_t tid, uint64_t count)
{
	uint64_t key[] = { id, (uint32_t)tid };

	readings->last.value_size = sizeof count;
	uint64_t *last = dict_put(&readings->last, (struct str){ (char *)key, sizeof key }, NULL);
	/* A count that falls has started again, in a new thread with an old tid. */
	uint64_t moved = count >= *last ? count - *last : count;

	*last = count;
	return moved;
}

bool readings_transcribe(struct readings *readings, struct transcript *transcript,
			 const struct record *record, const struct perf_event_attr *leader)
{
	struct record weighted = *record;
	struct str values = record->sample.values;
	/* An inherited counter keeps its id, but counts each thread apart. */
	int32_t tid = leader->inherit ? record->tid : -1;

	for (uint64_t id, count; values.len && record_next_value(leader, &values, &id, &count);) {
		const struct transcript_event *event = readings->event_of(readings->context, id);

		if (!event)
			return false;
		struct transcript_event member = *event;

		member.attr = leader;
		weighted.sample.period = advance(readings, id, tid, count);
		if (weighted.sample.period)
			transcript_sample(transcript, &weighted, &member);
	}
	return true;
}

void readings_free(struct readings *readings)
{
	dict_free(&readings->last);
}
