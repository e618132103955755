#include "pmu-sample/setup.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/file.h"
#include "common/stage.h"
#include "stream/meta.h"

enum {
	SMALLEST_DEFAULT_RING = 1 << 20,
	LARGEST_DEFAULT_RING = 16 << 20,
	/* At a fixed period nothing bounds the rate, and bursts come faster than we can drain. */
	BURST_RING = 8 << 20,
	BURST_RING_WITH_COPIES = 64 << 20,
	ALL_DEFAULT_RINGS = 512 << 20,

	FLAT_SAMPLE_SIZE = 64,
	CHAIN_SIZE = 320,
	/* A ring must hold what arrives while we wait for a CPU, or open a file: 1/60 s. */
	RING_FILLS_A_SECOND = 60,
	/* At about 4 us each, a quarter of the time of the one thread that drains. */
	UNWINDS_A_SECOND = 64000,
};

static void warn_and_note(struct buf *notes, char *text)
{
	stage_warn("%s", text);
	meta_write_note(notes, text);
	free(text);
}

static uint64_t sample_size(const struct options *options)
{
	return FLAT_SAMPLE_SIZE + (options->stacks ? CHAIN_SIZE : 0) + options->stack_copy;
}

static uint64_t settle_frequency(const struct options *options, struct buf *notes)
{
	uint64_t top =
		(uint64_t)file_read_integer(100000, "/proc/sys/kernel/perf_event_max_sample_rate");

	if (options->frequency > top && options->frequency != UINT64_MAX)
		warn_and_note(notes, xasprintf("sampling at %" PRIu64 " Hz, not %" PRIu64
					       ": that is kernel.perf_event_max_sample_rate",
					       top, options->frequency));
	return MIN(options->frequency ?: DEFAULT_FREQUENCY, top);
}

static bool is_every_hit_wanted(const struct event *event)
{
	return event->kind == EVENT_TRACEPOINT || event->kind == EVENT_BREAKPOINT ||
	       event->kind == EVENT_PROBE;
}

static struct perf_event_attr how_to_sample(const struct options *options,
					    const struct event *event, uint64_t frequency)
{
	const struct perf_event_attr *own = &event->parts.items[0].attr;
	struct perf_event_attr how = { .freq = 1, .sample_freq = frequency };

	if (own->sample_period)
		how = (struct perf_event_attr){ .freq = own->freq,
						.sample_period = own->sample_period };
	else if (options->period || (!options->frequency && is_every_hit_wanted(event)))
		how = (struct perf_event_attr){ .sample_period = options->period ?: 1 };
	/* Asked for a fixed period too, a software event samples every hit, whatever that period.
	 */
	if (how.freq || how.sample_period == 1)
		how.sample_type |= PERF_SAMPLE_PERIOD;
	if (options->stacks) {
		int64_t deepest = file_read_integer(PERF_MAX_STACK_DEPTH,
						    "/proc/sys/kernel/perf_event_max_stack");

		how.sample_type |= PERF_SAMPLE_CALLCHAIN;
		how.sample_max_stack = (uint16_t)MIN((size_t)deepest, options->max_frames + 1);
		how.exclude_callchain_user = options->stacks == STACKS_DWARF;
	}
	if (options->stack_copy) {
		how.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
		how.sample_regs_user = unwind_register_mask(UNWIND_NATIVE);
		how.sample_stack_user = options->stack_copy;
	}
	return how;
}

static void plan_events(struct sampler *sampler, const struct options *options, uint64_t frequency)
{
	sampler->events.count = 0;
	array_each(event, &options->events.list)
		array_push(
			&sampler->events,
			(struct sampled_event){ event, how_to_sample(options, event, frequency) });
}

/* Room for a second of samples, within bounds. */
static size_t default_ring_size(const struct sampler *sampler, const struct options *options)
{
	uint64_t wanted = 0, burst = 0;
	size_t size = SMALLEST_DEFAULT_RING;

	array_each(sampled, &sampler->events) {
		if (sampled->how.freq)
			wanted += sampled->how.sample_freq * sample_size(options);
		else
			burst = options->stack_copy ? BURST_RING_WITH_COPIES : BURST_RING;
	}
	wanted = MAX(MIN(wanted, LARGEST_DEFAULT_RING), burst);
	while (size < wanted &&
	       2 * size * (size_t)cpuset_count(&options->target.cpus) <= ALL_DEFAULT_RINGS)
		size *= 2;
	return size;
}

static void map_rings(struct sampler *sampler, const struct options *options, struct buf *notes)
{
	size_t size = options->ring_size ?: default_ring_size(sampler, options);
	struct err err;

	if (!sampler_map_rings(sampler, &options->target.online, &options->target.cpus, size, &err))
		stage_die(&err);
	if (options->ring_size > sampler->ring_size)
		warn_and_note(
			notes,
			xasprintf(
				"the rings have %zu KiB each, not %zu: locked memory is short; raise \"ulimit -l\" or kernel.perf_event_mlock_kb",
				sampler->ring_size >> 10, size >> 10));
}

static uint64_t sustainable_frequency(const struct sampler *sampler, const struct options *options,
				      uint64_t frequency)
{
	uint64_t by_rings = sampler->ring_size * RING_FILLS_A_SECOND / sample_size(options);
	uint64_t by_cpus = UNWINDS_A_SECOND / (uint64_t)cpuset_count(&options->target.cpus);
	uint64_t rate = MIN(by_rings, by_cpus) / sampler->events.count;

	return MIN(frequency, MAX(rate, 1));
}

/* The kernel has refused this event to this user. */
static bool narrow_to_user(struct options *options, struct event *refused, struct buf *notes)
{
	if (options->target.kind == TARGET_CPUS || !event_narrow_to_user(refused))
		return false;
	if (!notes->len)
		buf_add_text(
			notes,
			"user mode only: this user may not sample the kernel. For that, run as root, or: sudo sysctl kernel.perf_event_paranoid=1");
	return true;
}

static void attach(struct sampler *sampler, struct options *options, pid_t command_pid,
		   uint64_t frequency, struct buf *notes)
{
	const struct target *asked = &options->target;
	struct tasks command = { { &command_pid, 1 } };
	bool of_command = asked->kind == TARGET_COMMAND;
	struct sampler_target target = { of_command ? &command : &asked->pids, &asked->tids,
					 &asked->cpus, !asked->no_inherit, of_command };
	SCOPED(buf_free) struct buf narrowed = { 0 };
	struct sampler_refusal refusal;
	struct err err;

	for (;;) {
		plan_events(sampler, options, frequency);
		if (sampler_attach(sampler, &target, &refusal, &err))
			break;
		if (refusal.event && options->default_event && event_unsupported(refusal.code)) {
			stage_note("this machine cannot sample cycles; using cpu-clock");
			events_truncate(&options->events.list, 0);
			events_add(&options->events, "cpu-clock");
			options->default_event = false;
		} else if (!refusal.event || !event_denied(refusal.code) ||
			   !narrow_to_user(options, refusal.event, &narrowed)) {
			stage_die(&err);
		}
	}
	if (narrowed.len)
		warn_and_note(notes, xstrdup(buf_text(&narrowed)));
}

static void describe(const struct sampler *sampler)
{
	stage_warn("%zu rings of %zu KiB, %zu descriptors", sampler->rings.count,
		   sampler->ring_size >> 10, sampler->counters.count);
	array_each(sampled, &sampler->events) {
		array_each(part, &sampled->event->parts) {
			SCOPED(buf_free) struct buf text = { 0 };
			struct perf_event_attr attr = sampler_attr(sampler, sampled, part);

			event_format_attr(&attr, &text);
			stage_warn("%s: %s", sampled->event->name, buf_text(&text));
		}
	}
}

void setup_sampler(struct sampler *sampler, struct options *options, pid_t command_pid,
		   struct buf *notes)
{
	uint64_t frequency = settle_frequency(options, notes);

	plan_events(sampler, options, frequency);
	map_rings(sampler, options, notes);
	if (options->stack_copy && !options->frequency && sampler->events.items[0].how.freq) {
		frequency = sustainable_frequency(sampler, options, frequency);
		stage_note(
			"sampling at %" PRIu64
			" Hz, which %d CPUs with rings of %zu KiB can sustain with stacks; -F sets another rate",
			frequency, cpuset_count(&options->target.cpus), sampler->ring_size >> 10);
	}
	attach(sampler, options, command_pid, frequency, notes);
	if (options->verbose)
		describe(sampler);
}

bool setup_sees_kernel(const struct options *options)
{
	array_each(event, &options->events.list)
		if (!event->parts.items[0].attr.exclude_kernel)
			return true;
	return false;
}
