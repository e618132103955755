#include "live/drain.h"

#include "base/cursor.h"
#include "live/merge.h"
#include "stream/writer.h"

void drain_flush(struct drain *drain)
{
	if (drain->recorder.size)
		recorder_add(&drain->recorder, buf_str(drain->out), drain->backlog);
	else
		backlog_add(drain->backlog, buf_str(drain->out));
	drain->out->len = 0;
}

static void forget_choices(struct idmap *choices)
{
	if (choices)
		idmap_free(choices);
	free(choices);
}

/* Of the counters that watch one thread for one thing on one CPU, the first to speak is heard. */
static bool is_echo(struct drain *drain, const struct record *record, struct counter *counter)
{
	uint32_t tid = (uint32_t)record->running_tid;

	if (record->type == PERF_RECORD_EXIT) {
		forget_choices(idmap_remove(&drain->chosen, tid));
		return false;
	}
	struct idmap *choices = idmap_get(&drain->chosen, tid);
	uint64_t event = counter->sampled
				 ? (uint64_t)(counter->sampled - drain->sampler->events.items) + 1
				 : 0;
	uint64_t key = event << 32 | record->cpu;

	if (!choices)
		idmap_put(&drain->chosen, tid, choices = xcalloc(1, sizeof *choices));
	if (!idmap_get(choices, key))
		idmap_put(choices, key, counter);
	return idmap_get(choices, key) != counter;
}

static const struct transcript_event *event_with_id(void *context, uint64_t id)
{
	const struct counter *counter = idmap_get(&((struct sampler *)context)->by_id, id);

	return counter && counter->sampled ? &counter->sampled->stream : NULL;
}

static bool has_room(const struct drain *drain)
{
	return backlog_size(drain->backlog) < drain->backlog_limit;
}

static int32_t woken_tid(const struct drain *drain, struct str payload)
{
	struct cursor at = cursor_over(payload);

	cursor_bytes(&at, drain->woken_tid_at);
	return (int32_t)cursor_u32(&at);
}

static void take_sample(struct drain *drain, const struct record *record,
			struct sampled_event *sampled)
{
	if (sampled->role == ROLE_WAKING) {
		wall_wakes(&drain->wall, woken_tid(drain, record->sample.raw), record->time_ns);
		return;
	}
	if (!has_room(drain)) {
		sampled->dropped++;
		drain->dropping = true;
		return;
	}
	if (drain->dropping)
		transcript_write_gap(drain->out);
	drain->dropping = false;
	if (sampled->role == ROLE_RUNNING) {
		wall_running(&drain->wall, record);
	} else if (sampled->role == ROLE_LEAVING) {
		wall_leaves(&drain->wall, record, &sampled->attr);
	} else if (readings_apply(&sampled->attr)) {
		drain->readings.event_of = event_with_id;
		drain->readings.context = drain->sampler;
		readings_transcribe(&drain->readings, drain->transcript, record, &sampled->attr);
	} else {
		transcript_sample(drain->transcript, record, &sampled->stream);
	}
	sampled->samples++;
	drain->samples++;
}

static void take_switch(struct drain *drain, const struct record *record)
{
	if (!(record->misc & PERF_RECORD_MISC_SWITCH_OUT))
		wall_returns(&drain->wall, record->tid, record->time_ns);
	else if (record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT)
		wall_is_preempted(&drain->wall, record->tid);
}

static void take_sideband(struct drain *drain, const struct record *record)
{
	if (record->type == PERF_RECORD_SWITCH || record->type == PERF_RECORD_SWITCH_CPU_WIDE)
		take_switch(drain, record);
	else if (record->type == PERF_RECORD_EXIT)
		wall_forget(&drain->wall, record->tid);
	/* All tasks outside our pid namespace have the id 0, so their mappings would mix. */
	if (record->pid || record->type == PERF_RECORD_KSYMBOL || record->type == RECORD_CGROUP)
		transcript_sideband(drain->transcript, record);
}

static void take_loss(struct drain *drain, const struct record *record,
		      struct sampled_event *sampled)
{
	if (record->type == PERF_RECORD_LOST_SAMPLES) {
		transcript_write_lost(drain->out, sampled ? &sampled->stream : NULL, record->lost,
				      "kernel");
		drain->lost += record->lost;
		return;
	}
	drain->overflowed = true;
	transcript_write_gap(drain->out);
	/* The record does not say what was lost, only who wrote next; most are samples. */
	if (!drain->sampler->counts_losses)
		(sampled ?: drain->sampler->events.items)->lost += record->lost;
}

static void take_record(struct str bytes, void *context)
{
	struct drain *drain = context;
	struct sampler *sampler = drain->sampler;
	struct record record;
	uint64_t id = 0;

	record_peek_id(&sampler->tracker, bytes, &id);
	struct counter *counter = idmap_get(&sampler->by_id, id);
	struct sampled_event *sampled = counter ? counter->sampled : NULL;

	if (!record_decode(sampled ? &sampled->attr : &sampler->tracker, bytes, &record))
		drain->lost_records++;
	else if (record.type == PERF_RECORD_LOST || record.type == PERF_RECORD_LOST_SAMPLES)
		take_loss(drain, &record, sampled);
	else if (sampler->may_overlap && counter && is_echo(drain, &record, counter))
		return;
	else if (sampled && record.type == PERF_RECORD_SAMPLE)
		take_sample(drain, &record, sampled);
	else if (sampled && record.type == PERF_RECORD_THROTTLE)
		sampled->stream.throttles++;
	else
		take_sideband(drain, &record);
	if (drain->out->len >= WRITER_BATCH)
		drain_flush(drain);
}

void drain_rings(struct drain *drain, uint64_t until_ns)
{
	struct rings *rings = &drain->sampler->rings;

	merge_rings(rings->items, rings->count, &drain->sampler->tracker, until_ns, take_record,
		    drain);
	transcript_refresh(drain->transcript, until_ns);
}

void drain_write_losses(struct drain *drain, bool is_last)
{
	/* A ring says what it has lost only with its next record, which may never come. */
	array_each(ring, &drain->sampler->rings) {
		drain->overflowed |= ring->was_full;
		ring->was_full = false;
	}
	if (drain->overflowed || is_last)
		drain->lost_records += sampler_read_losses(drain->sampler);
	/* Some kernels also count samples that they drop before these reach a ring. */
	const char *by = drain->overflowed ? "ring" : "kernel";

	array_each(sampled, &drain->sampler->events) {
		transcript_write_lost(drain->out, &sampled->stream, sampled->lost, by);
		transcript_write_lost(drain->out, &sampled->stream, sampled->dropped, "queue");
		transcript_write_throttles(drain->out, &sampled->stream);
		drain->lost += sampled->lost + sampled->dropped;
		sampled->lost = sampled->dropped = 0;
	}
	transcript_write_lost(drain->out, NULL, drain->lost_records, by);
	drain->lost_records = 0;
	drain->overflowed = false;
}

void drain_free(struct drain *drain)
{
	idmap_each(slot, &drain->chosen)
		forget_choices(slot->value);
	idmap_free(&drain->chosen);
	readings_free(&drain->readings);
}
