#include "pmu-sample/header.h"

#include <sys/param.h>
#include <traceevent/event-parse.h>

#include "base/clock.h"
#include "base/file.h"
#include "common/stage.h"
#include "event/tracefs.h"
#include "live/sleepers.h"
#include "live/snapshot.h"
#include "pmu-sample/setup.h"
#include "proc/origin.h"
#include "record/kernel.h"
#include "stream/meta.h"

enum { TASK_NAME_LENGTH = 15 };

/* Returns the tracepoint's system. */
static struct str read_format(const struct event *event, struct buf *format)
{
	struct str name = str_of(event->source), system = { 0 };
	struct err err;
	const char *root = tracefs_root(&err);

	if (!root)
		stage_die(&err);
	str_split(&name, ':', &system);
	if (!file_read(format, "%s/events/%.*s/%.*s/format", root, STR_ARG(system), STR_ARG(name)))
		stage_fail(STATUS_FAILURE, "cannot read the format of %s: %s", event->name,
			   strerror(errno));
	return system;
}

static size_t find_woken_tid(const struct event *waking)
{
	SCOPED(buf_free) struct buf format = { 0 };
	struct tep_handle *parser = tep_alloc();
	struct tep_event *parsed = NULL;

	read_format(waking, &format);
	tep_parse_format(parser, &parsed, format.data, format.len, "sched");
	const struct tep_format_field *field = parsed ? tep_find_field(parsed, "pid") : NULL;

	if (!field)
		stage_fail(STATUS_FAILURE, "%s has no field pid", waking->name);
	size_t offset = (size_t)field->offset;

	tep_free(parser);
	return offset;
}

/* Returns whether its payloads point to kernel strings. */
static bool write_format(struct sampled_event *sampled, struct buf *out)
{
	SCOPED(buf_free) struct buf format = { 0 };
	struct str system = read_format(sampled->event, &format);

	transcript_write_format(out, &sampled->stream, system, sizeof(long), buf_str(&format));
	/* A system call's pointers are the user's. */
	return !str_is(system, "syscalls") && strstr(buf_text(&format), "field:const char *");
}

static void write_strings(struct buf *out)
{
	SCOPED(buf_free) struct buf strings = { 0 };
	struct err err;

	if (file_read(&strings, "%s/printk_formats", tracefs_root(&err)))
		transcript_write_strings(out, buf_str(&strings));
}

static void write_events(struct sampler *sampler, struct buf *out)
{
	bool needs_strings = false;

	array_each(sampled, &sampler->events) {
		const struct event *event = sampled->event;
		bool in_ns = event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK) ||
			     event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);

		/* What these lose is lost to the one event that they serve. */
		if (sampled->role == ROLE_LEAVING || sampled->role == ROLE_WAKING) {
			sampled->stream = sampler->events.items[0].stream;
			continue;
		}
		transcript_event_open(&sampled->stream, sampled->role ? "wall-clock" : event->name,
				      in_ns ? "ns" : NULL, &sampled->attr, out);
		if (sampled->attr.sample_type & PERF_SAMPLE_RAW)
			needs_strings |= write_format(sampled, out);
	}
	if (needs_strings)
		write_strings(out);
}

static size_t read_branch_depth(void)
{
	int64_t depth = file_read_integer(0, "/sys/bus/event_source/devices/cpu/caps/branches");

	return (size_t)(depth
				?: file_read_integer(
					   0,
					   "/sys/bus/event_source/devices/cpu_core/caps/branches"));
}

void header_write(struct drain *drain, const struct options *options, struct str notes)
{
	struct sampler *sampler = drain->sampler;
	uint64_t now_ns = clock_now_ns();
	struct transcript_setup setup = {
		.source = TRANSCRIPT_LIVE,
		.arch = UNWIND_NATIVE,
		.stacks = options->stacks,
		.max_frames = options->max_frames,
		.branch_depth = options->stacks == STACKS_LBR ? read_branch_depth() : 0,
		.stitch_lbr = options->stitch_lbr,
		.columns = transcript_columns_for(&sampler->tracker) |
			   (options->wall ? TRANSCRIPT_STATE : 0),
		.utc_offset_ns = (int64_t)(clock_read_ns(CLOCK_REALTIME) - now_ns),
		.trusts_any_owner = options->force,
		.monotonic = true,
	};

	meta_write_section(drain->out, STREAM_SAMPLES);
	origin_write_local(options->argv, "monotonic", now_ns, drain->out);
	write_events(sampler, drain->out);
	buf_add(drain->out, notes);
	array_each(sampled, &sampler->events) {
		if (sampled->role == ROLE_WAKING)
			drain->woken_tid_at = find_woken_tid(sampled->event);
		else
			setup.columns |= transcript_columns_for(&sampled->attr);
		if (!sampled->attr.exclude_kernel ||
		    sampled->attr.branch_sample_type & PERF_SAMPLE_BRANCH_KERNEL)
			setup.load_kallsyms = kernel_load_running;
	}
	drain->transcript = transcript_open(&setup, drain->out);
	drain->wall = (struct wall){ drain->transcript, &sampler->events.items[0].stream };
}

static void list_processes(const struct target *target, struct tasks *pids)
{
	if (target->kind == TARGET_CPUS)
		tasks_list_processes(pids);
	array_each(pid, &target->pids)
		array_push(pids, *pid);
	array_each(tid, &target->tids) {
		pid_t pid = tasks_process_of(*tid);

		if (pid && !tasks_have(pids, pid))
			array_push(pids, pid);
	}
}

void header_add_processes(struct drain *drain, const struct options *options, pid_t command_pid)
{
	const struct target *target = &options->target;
	struct snapshot_setup setup = { options->namespaces, options->snapshot_timeout_ns,
					options->snapshot_threads ?: 1 };
	SCOPED(tasks_free) struct tasks pids = { 0 };

	list_processes(target, &pids);
	/* The held command is a copy of ourselves; only its namespace will last. */
	if (target->kind == TARGET_COMMAND && options->namespaces)
		array_push(&pids, command_pid);
	size_t timed_out = snapshot_processes(drain->transcript, &pids, &setup);

	snapshot_idle(drain->transcript);
	if (target->kind == TARGET_COMMAND) {
		/* The first samples come in the middle of the exec, before the kernel renames it.
		 */
		struct str name = str_basename(str_of(target->command[0]));

		name.len = MIN(name.len, TASK_NAME_LENGTH);
		snapshot_name(drain->transcript, command_pid, command_pid, name);
	}
	if (timed_out)
		stage_warn_in(
			drain->out,
			"reading the mappings of %zu processes timed out, so some of their code has no names; raise --proc-map-timeout",
			timed_out);
}

void header_add_sleepers(struct drain *drain, const struct options *options, uint64_t time_ns)
{
	const struct target *target = &options->target;
	SCOPED(tasks_free) struct tasks pids = { 0 };

	list_processes(target, &pids);
	array_each(pid, &pids) {
		SCOPED(tasks_free) struct tasks threads = { 0 };
		bool whole = target->kind == TARGET_CPUS || tasks_have(&target->pids, *pid);

		tasks_list_threads(&threads, *pid);
		array_each(tid, &threads)
			if (whole || tasks_have(&target->tids, *tid))
				sleepers_find(&drain->wall, *pid, *tid, options->stack_copy,
					      time_ns);
	}
}
