#include "pmu-sample/setup.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

#include "base/file.h"
#include "common/stage.h"
#include "pmu-sample/how.h"
#include "proc/cgroup.h"
#include "stream/meta.h"

enum {
	SMALLEST_DEFAULT_RING = 1 << 20,
	LARGEST_DEFAULT_RING = 16 << 20,
	/* At a fixed period nothing bounds the rate, and bursts come faster than we can drain. */
	BURST_RING = 8 << 20,
	BURST_RING_WITH_COPIES = 64 << 20,
	ALL_DEFAULT_RINGS = 512 << 20,

	/* A ring must hold what arrives while we wait for a CPU, or open a file: 1/60 s. */
	RING_FILLS_A_SECOND = 60,
	/* At about 4 us each, a quarter of the time of the one thread that unwinds. */
	UNWINDS_A_SECOND = 64000,
};

struct attempt {
	struct sampler *sampler;
	struct options *options;
	struct buf *notes;
	uint64_t frequency;
	ARRAY(int) cgroup_fds; /* none, one for all events, or one for each */
	bool narrowed;
};

static uint64_t settle_frequency(const struct options *options, struct buf *notes)
{
	uint64_t top =
		(uint64_t)file_read_integer(100000, "/proc/sys/kernel/perf_event_max_sample_rate");

	if (options->frequency > top && options->frequency != UINT64_MAX)
		stage_warn_in(notes,
			      "sampling at %" PRIu64 " Hz, not %" PRIu64
			      ": that is kernel.perf_event_max_sample_rate",
			      top, options->frequency);
	return MIN(options->frequency ?: DEFAULT_FREQUENCY, top);
}

/* Room for a second of samples, within bounds. */
static size_t default_ring_size(const struct sampler *sampler, const struct options *options)
{
	uint64_t wanted = 0, burst = 0;
	size_t size = SMALLEST_DEFAULT_RING, cpus = (size_t)cpuset_count(&options->target.cpus);

	array_each(sampled, &sampler->events) {
		if (sampled->how.freq)
			wanted += sampled->how.sample_freq * how_sample_size(options);
		else if (sampled->how.sample_period)
			burst = options->stack_copy ? BURST_RING_WITH_COPIES : BURST_RING;
	}
	wanted = MAX(MIN(wanted, LARGEST_DEFAULT_RING), burst);
	while (size < wanted && 2 * size * cpus <= ALL_DEFAULT_RINGS)
		size *= 2;
	return size;
}

static void map_rings(struct sampler *sampler, const struct options *options, struct buf *notes)
{
	size_t size = options->ring_size ?: default_ring_size(sampler, options);
	struct err err;

	if (!sampler_prepare(sampler, &options->target.online, &options->target.cpus, size, &err))
		stage_die(&err);
	if (options->ring_size > sampler->rings.sample_size)
		stage_warn_in(
			notes,
			"the rings have %zu KiB each, not %zu: locked memory is short; raise \"ulimit -l\" or kernel.perf_event_mlock_kb",
			sampler->rings.sample_size >> 10, size >> 10);
	sampler->tracker.mmap_data = options->data;
	sampler->tracker.cgroup = options->all_cgroups;
	sampler->tracker.namespaces = options->namespaces;
}

static void lower_to_sustainable(struct attempt *attempt)
{
	const struct sampler *sampler = attempt->sampler;
	int cpus = cpuset_count(&attempt->options->target.cpus);
	uint64_t by_rings = sampler->rings.sample_size * RING_FILLS_A_SECOND /
			    how_sample_size(attempt->options);
	uint64_t rate = MIN(by_rings, UNWINDS_A_SECOND / (uint64_t)cpus), paced = 0;

	array_each(sampled, &sampler->events)
		paced += sampled->how.freq;
	if (!paced)
		return;
	attempt->frequency = MIN(attempt->frequency, MAX(rate / paced, 1));
	stage_note(
		"sampling at %" PRIu64
		" Hz, which %d CPUs with rings of %zu KiB can sustain with stacks; -F sets another rate",
		attempt->frequency, cpus, sampler->rings.sample_size >> 10);
}

static void open_cgroups(struct attempt *attempt)
{
	const struct options *options = attempt->options;
	struct err err;

	for (struct str rest = str_of(options->cgroups), item; str_split(&rest, ',', &item);) {
		AUTO_FREE char *name = str_dup(item);
		int fd = *name ? cgroup_open(name, &err) : -1;

		if (*name && fd < 0)
			stage_die(&err);
		array_push(&attempt->cgroup_fds, fd);
	}
	if (attempt->cgroup_fds.count > 1 &&
	    attempt->cgroup_fds.count != options->events.list.count)
		stage_usage(
			"-G takes one cgroup for all events, or one for each; to compare cgroups, use --all-cgroups and histo -s cgroup");
}

static void plan(struct attempt *attempt)
{
	how_plan(attempt->sampler, attempt->options, attempt->frequency);
	for (size_t i = 0; attempt->cgroup_fds.count && i < attempt->sampler->events.count; i++)
		if (attempt->sampler->events.items[i].role != ROLE_WAKING)
			attempt->sampler->events.items[i].cgroup_fd =
				attempt->cgroup_fds.items[MIN(i, attempt->cgroup_fds.count - 1)];
}

/* Whether there is a lesser request worth trying. */
static bool fall_back(struct attempt *attempt, const struct sampler_refusal *refusal,
		      const struct err *err)
{
	struct options *options = attempt->options;
	struct events *events = &options->events.list;

	if (!refusal->event)
		return false;
	if (options->default_event && event_unsupported(refusal->code)) {
		options->default_event = false;
		/* No software event has branches, so the refusal of cycles is the thing to tell. */
		if (options->branch_filter || options->stacks == STACKS_LBR)
			stage_fail(STATUS_FAILURE, "branch records (LBR) are not available: %s",
				   err->text);
		stage_note("this machine cannot sample cycles; using cpu-clock");
		events_truncate(events, 0);
		events_add(&options->events, "cpu-clock");
		return true;
	}
	if (options->wall) {
		if (refusal->event->kind != EVENT_TRACEPOINT)
			return false;
		stage_warn_in(attempt->notes,
			      "the wait for a CPU after a wake-up counts as blocked: %s",
			      err->text);
		events_truncate(events, events->count - 1);
		return true;
	}
	if (!event_denied(refusal->code) || options->target.kind == TARGET_CPUS ||
	    !event_narrow_to_user(refusal->event))
		return false;
	attempt->narrowed = true;
	return true;
}

static void describe(const struct sampler *sampler)
{
	array_each(sampled, &sampler->events) {
		array_each(part, &sampled->event->parts) {
			SCOPED(buf_free) struct buf text = { 0 };
			struct perf_event_attr attr = sampler_attr(sampler, sampled, part);

			event_format_attr(&attr, &text);
			stage_warn("%s: %s", sampled->event->name, buf_text(&text));
		}
	}
}

static void attach(struct attempt *attempt, pid_t command_pid)
{
	const struct target *asked = &attempt->options->target;
	struct tasks command = { { &command_pid, 1 } };
	bool of_command = asked->kind == TARGET_COMMAND;
	struct sampler_target target = { of_command ? &command : &asked->pids,
					 &asked->tids,
					 &asked->cpus,
					 &asked->online,
					 !asked->no_inherit,
					 of_command };
	struct sampler_refusal refusal;
	struct err err;

	for (;;) {
		plan(attempt);
		/* Before each attempt, since a refusal is when one most wants to see the request.
		 */
		if (attempt->options->verbose)
			describe(attempt->sampler);
		if (sampler_attach(attempt->sampler, &target, &refusal, &err))
			break;
		if (!fall_back(attempt, &refusal, &err))
			stage_die(&err);
	}
	if (attempt->narrowed)
		stage_warn_in(
			attempt->notes,
			"user mode only: this user may not sample the kernel. For that, run as root, or: sudo sysctl kernel.perf_event_paranoid=1");
}

static void add_wakings(struct options *options, struct buf *notes)
{
	struct err err;

	if (!events_parse(&options->events.list, "sched:sched_waking", &err))
		stage_warn_in(notes, "the wait for a CPU after a wake-up counts as blocked: %s",
			      err.text);
}

/* The kernel accepts these requests of any event, and fills in zeros. */
static void warn_of_empty_fields(const struct options *options, struct buf *notes)
{
	array_each(event, &options->events.list) {
		bool is_software = event->kind == EVENT_SOFTWARE ||
				   event->kind == EVENT_TRACEPOINT ||
				   event->kind == EVENT_BREAKPOINT || event->kind == EVENT_PROBE;
		bool is_clock = event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK) ||
				event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);

		if ((options->weight || options->transaction) && is_software)
			stage_warn_in(
				notes,
				"%s has no %s: they need a precise memory event of the PMU (PEBS, IBS or SPE)",
				event->name, options->weight ? "weights" : "transaction flags");
		if (options->data && is_clock)
			stage_warn_in(
				notes,
				"%s has no data addresses: use page-faults, or a precise memory event of the PMU",
				event->name);
	}
}

void setup_sampler(struct sampler *sampler, struct options *options, pid_t command_pid,
		   struct buf *notes)
{
	struct attempt attempt = { sampler, options, notes, settle_frequency(options, notes) };

	open_cgroups(&attempt);
	if (options->wall)
		add_wakings(options, notes);
	plan(&attempt);
	map_rings(sampler, options, notes);
	if (options->stack_copy && !options->frequency)
		lower_to_sustainable(&attempt);
	if (options->verbose)
		stage_warn("%d rings of %zu KiB", cpuset_count(&options->target.cpus),
			   sampler->rings.sample_size >> 10);
	attach(&attempt, command_pid);
	warn_of_empty_fields(options, notes);
	array_free(&attempt.cgroup_fds);
}
