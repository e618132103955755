#include "import/replay.h"

#include <sys/param.h>
#include <time.h>

#include "import/eventname.h"
#include "record/branches.h"
#include "stream/meta.h"

/* Bits that the oldest supported kernel headers lack. */
enum { READ_FORMAT_LOST = 1 << 4, MISC_LOST_BY_FILTER = 1 << 15, BRANCH_HW_INDEX = 1 << 17 };

struct first_name {
	uint64_t time_ns;
	int32_t pid, tid;
	char comm[16]; /* empty if the thread's first record is a fork */
};

static struct buf *out_of(const struct replay *replay)
{
	return &replay->import->output->buf;
}

/* perf adds one to hear of mappings and forks. */
static bool is_dummy(const struct recorded_event *event)
{
	return event->attr.type == PERF_TYPE_SOFTWARE && event->attr.config == PERF_COUNT_SW_DUMMY;
}

static bool is_guest(const struct record *record)
{
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

	return mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER;
}

static void open_event(struct replay *replay, struct recorded_event *event)
{
	const struct tracing *tracing = &replay->recording->tracing;
	const struct traced_event *traced = event->attr.type == PERF_TYPE_TRACEPOINT
						    ? tracing_find(tracing, event->attr.config)
						    : NULL;

	eventname_settle(replay->recording, event);
	transcript_event_open(&event->stream, event->name, eventname_unit(&event->attr),
			      &event->attr, out_of(replay));
	if (traced)
		transcript_write_format(out_of(replay), &event->stream, traced->system,
					tracing->long_size, traced->format);
}

static inline struct transcript_event *stream_of(struct replay *replay,
						 struct recorded_event *event)
{
	if (!event->stream.attr)
		open_event(replay, event);
	return &event->stream;
}

static const struct transcript_event *stream_of_id(void *context, uint64_t id)
{
	struct replay *replay = context;
	struct recorded_event *event = idmap_get(&replay->recording->events_by_id, id);

	return event ? stream_of(replay, event) : NULL;
}

static const char *clock_name(const struct perf_event_attr *attr)
{
	static const char *const names[] = {
		[CLOCK_REALTIME] = "realtime",
		[CLOCK_MONOTONIC] = "monotonic",
		[CLOCK_MONOTONIC_RAW] = "monotonic_raw",
		[CLOCK_BOOTTIME] = "boottime",
		[CLOCK_TAI] = "tai",
	};

	if (!attr->use_clockid)
		return "perf";
	return (uint32_t)attr->clockid < COUNT_OF(names) ? names[attr->clockid] : NULL;
}

static void write_origin(struct replay *replay)
{
	struct origin *origin = &replay->recording->origin;
	size_t online = 0;

	/* perf lists offline CPUs too, in no socket. */
	array_each(place, &origin->topology)
		if (place->socket >= 0 || place->core >= 0)
			origin->topology.items[online++] = *place;
	origin->topology.count = online;
	if (replay->recording->events.count)
		origin->clock = str_of(clock_name(&replay->recording->events.items[0]->attr));
	origin_write(origin, out_of(replay));
}

static void write_note(struct replay *replay, const char *text)
{
	meta_write_note(out_of(replay), text);
	replay->import->warn(text);
}

static void choose_stacks(struct replay *replay, struct transcript_setup *setup)
{
	struct str arch = replay->recording->origin.arch;
	bool is_arm64 = str_is(arch, "aarch64") || str_is(arch, "arm64"), can_stitch = false;
	uint64_t fields = 0;

	array_each(event, &replay->recording->events) {
		fields |= (*event)->attr.sample_type;
		can_stitch |= branches_are_calls(&(*event)->attr) &&
			      (*event)->attr.branch_sample_type & BRANCH_HW_INDEX;
	}
	setup->arch = !arch.len ? UNWIND_NATIVE : is_arm64 ? UNWIND_ARM64 : UNWIND_X86_64;
	setup->stacks = replay->import->max_frames &&
			fields & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_STACK_USER);
	setup->max_frames = MAX(replay->import->max_frames, 1);
	replay->can_unwind = !arch.len || is_arm64 || str_is(arch, "x86_64");
	if (setup->stacks && fields & PERF_SAMPLE_STACK_USER && !replay->can_unwind)
		write_note(replay, "stack copies are unwound only for x86-64 and arm64, so stacks "
				   "lack their user part; record with --call-graph fp");
	setup->branch_depth = replay->recording->branch_depth;
	setup->stitch_lbr = replay->import->stitch_lbr;
	if (setup->stitch_lbr && !can_stitch)
		write_note(replay, "--stitch-lbr needs a recording made with --call-graph lbr "
				   "under Linux 5.7 or later, so nothing was stitched");
}

void replay_preview(struct replay *replay, struct str bytes)
{
	struct record record;

	if (replay->transcript ||
	    !record_decode(&recording_event_of(replay->recording, bytes)->attr, bytes, &record) ||
	    is_guest(&record))
		return;
	if (record.type == PERF_RECORD_MMAP)
		machine_preview(&replay->machine, &record.mmap);
	if (record.type != PERF_RECORD_COMM && record.type != PERF_RECORD_FORK)
		return;
	bool is_new;

	replay->first_names.value_size = sizeof(struct first_name);
	struct first_name *first =
		dict_put(&replay->first_names,
			 (struct str){ (char *)&record.tid, sizeof record.tid }, &is_new);

	if (!is_new && first->time_ns <= record.time_ns)
		return;
	*first = (struct first_name){ record.time_ns, record.pid, record.tid };
	if (record.type == PERF_RECORD_COMM && record.comm.len)
		memcpy(first->comm, record.comm.ptr, MIN(record.comm.len, sizeof first->comm - 1));
}

/* Old perf does not name the command before its exec, in the middle of which sampling starts. A
 * thread that was not seen to be born has its first name from the beginning. */
static void give_first_names(struct replay *replay)
{
	dict_each(struct first_name, first, &replay->first_names)
		if (first->time_ns && *first->comm)
			transcript_sideband(replay->transcript,
					    &(struct record){ PERF_RECORD_COMM, .pid = first->pid,
							      .tid = first->tid,
							      .comm = str_of(first->comm) });
	dict_free(&replay->first_names);
}

static void begin(struct replay *replay)
{
	const struct origin *origin = &replay->recording->origin;
	struct transcript_setup setup = { 0 };

	meta_write_section(out_of(replay), STREAM_SAMPLES);
	write_origin(replay);
	array_each(event, &replay->recording->events) {
		unsigned columns = transcript_columns_for(&(*event)->attr);

		/* A dummy has no samples, but may be the one to hear of namespaces. */
		setup.columns |= is_dummy(*event) ? columns & TRANSCRIPT_CGROUP_ID : columns;
		if (!is_dummy(*event))
			open_event(replay, *event);
	}
	transcript_write_strings(out_of(replay), replay->recording->tracing.printk_formats);
	choose_stacks(replay, &setup);
	machine_settle(&replay->machine, &setup);
	setup.utc_offset_ns = origin->utc_ns ? (int64_t)(origin->utc_ns - origin->time_ns) : 0;
	setup.trusts_any_owner = replay->import->trusts_any_owner;
	setup.monotonic = str_is(origin->clock, "monotonic");
	replay->transcript = transcript_open(&setup, out_of(replay));
	replay->readings = (struct readings){ stream_of_id, replay };
	give_first_names(replay);
}

void replay_note(struct replay *replay, const char *text)
{
	if (!replay->transcript)
		begin(replay);
	write_note(replay, text);
}

static const char *take_sample(struct replay *replay, struct recorded_event *event,
			       struct record *record)
{
	const struct perf_event_attr *attr = &event->attr;

	if (record->time_ns) {
		replay->first_ns = replay->first_ns ?: record->time_ns;
		replay->last_ns = MAX(replay->last_ns, record->time_ns);
	}
	/* A guest's sample has the registers of the host's thread that runs it. */
	if (!replay->can_unwind || is_guest(record))
		record->sample.regs.len = 0;
	if (readings_apply(attr))
		return readings_transcribe(&replay->readings, replay->transcript, record, attr)
			       ? NULL
			       : "a sample holds the count of an event that the header does not list";
	if (!(attr->sample_type & PERF_SAMPLE_PERIOD))
		record->sample.period = record->sample.period ?: 1;
	transcript_sample(replay->transcript, record, stream_of(replay, event));
	return NULL;
}

static void tell_lost(struct replay *replay, struct recorded_event *event, uint64_t total)
{
	if (total <= event->lost_told)
		return;
	transcript_write_lost(out_of(replay), is_dummy(event) ? NULL : stream_of(replay, event),
			      total - event->lost_told, replay->has_overflowed ? "ring" : "kernel");
	event->lost_told = total;
}

/* The kernel counts a ring's losses under whichever event next writes to it. Where it also keeps a
 * count for each event, perf ends the recording with those: the same losses, better attributed. */
static void take_lost(struct replay *replay, struct recorded_event *event, uint64_t count)
{
	const struct recording *recording = replay->recording;

	for (size_t i = 0; is_dummy(event) && i < recording->events.count; i++)
		event = recording->events.items[i];
	transcript_write_gap(out_of(replay));
	replay->has_overflowed = true;
	event->lost_in_rings += count;
	if (recording->events.count == 1 || !(event->attr.read_format & READ_FORMAT_LOST))
		tell_lost(replay, event, event->lost_in_rings);
}

static void take_lost_samples(struct replay *replay, struct recorded_event *event,
			      const struct record *record)
{
	if (record->misc & MISC_LOST_BY_FILTER)
		return;
	if (record->time_ns || !(event->attr.read_format & READ_FORMAT_LOST)) {
		transcript_write_lost(out_of(replay), stream_of(replay, event), record->lost,
				      "kernel");
		return;
	}
	event->lost_in_summary += record->lost;
	replay->has_lost_summary = true;
}

static void take_sideband(struct replay *replay, struct recorded_event *event,
			  struct record *record)
{
	switch (record->type) {
	case PERF_RECORD_LOST:
		take_lost(replay, event, record->lost);
		return;
	case PERF_RECORD_LOST_SAMPLES:
		take_lost_samples(replay, event, record);
		return;
	case PERF_RECORD_THROTTLE:
		stream_of(replay, event)->throttles++;
		return;
	default:
		break;
	}
	/* A guest numbers its processes as it likes. */
	if (is_guest(record))
		return;
	if (record->type != PERF_RECORD_MMAP || machine_take_mapping(&replay->machine, record))
		transcript_sideband(replay->transcript, record);
}

const char *replay_record(struct replay *replay, struct str bytes)
{
	struct recorded_event *event = recording_event_of(replay->recording, bytes);
	struct record record;

	if (!replay->transcript)
		begin(replay);
	if (!event)
		return "a sample is of an event that the header does not list";
	if (!record_decode(&event->attr, bytes, &record))
		return "a record is too short for its fields";
	if (record.type == PERF_RECORD_SAMPLE)
		return take_sample(replay, event, &record);
	take_sideband(replay, event, &record);
	return NULL;
}

void replay_finish(struct replay *replay, bool whole)
{
	if (!replay->transcript && whole)
		begin(replay);
	if (replay->transcript) {
		transcript_close(replay->transcript);
		array_each(each, &replay->recording->events) {
			struct recorded_event *event = *each;

			tell_lost(replay, event,
				  replay->has_lost_summary ? event->lost_in_summary
							   : event->lost_in_rings);
			transcript_write_throttles(out_of(replay), &event->stream);
		}
	}
	if (whole) {
		meta_begin(out_of(replay), "end");
		if (replay->first_ns)
			meta_add_seconds(out_of(replay), "duration",
					 replay->last_ns - replay->first_ns);
		meta_end(out_of(replay));
	}
	machine_free(&replay->machine);
	dict_free(&replay->first_names);
	readings_free(&replay->readings);
}
