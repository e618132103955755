/* pmu-sample: samples events, and writes their raw addresses and stacks as a record stream. */
#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/outfile.h"
#include "common/stage.h"
#include "common/stop.h"
#include "live/drain.h"
#include "live/snapshot.h"
#include "pmu-sample/progress.h"
#include "pmu-sample/setup.h"
#include "proc/origin.h"
#include "record/kernel.h"
#include "stream/meta.h"

/* A record can be stamped before it is visible, so the newest ones wait for the next round.
 * With the tick, that keeps within the stream's promise of 100 ms. */
#define SETTLE_NS (2 * NS_PER_MS)
#define TICK_NS (40 * NS_PER_MS)

enum { QUEUE_PER_CPU = 32 << 20, LARGEST_DEFAULT_QUEUE = 1 << 30, TASK_NAME_LENGTH = 15 };

enum ending { GOING_ON, TARGET_ENDED, TIME_IS_UP, SIGNALLED, OUTPUT_FAILED };

struct run {
	struct options options;
	struct command command;
	struct sampler sampler;
	struct drain drain;
	struct buf out;
	uint64_t start_ns;
};

static struct outfile outfile;

static void abandon_outfile(void)
{
	outfile_abandon(&outfile);
}

static void raise_soft_limit(int resource)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit) == 0)
		setrlimit(resource, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

/* Everything that can fail before a sample is taken, short of the command's exec. */
static void prepare(struct run *run, struct buf *notes)
{
	struct options *options = &run->options;
	struct err err;

	atexit(abandon_outfile);
	if (options->output && !outfile_open(&outfile, options->output, false, &err))
		stage_die(&err);
	if (options->target.command &&
	    !command_prepare(&run->command, options->target.command, !options->output, &err))
		stage_die(&err);
	/* After the fork, so that the command keeps the limits and the signals that it was given.
	 */
	raise_soft_limit(RLIMIT_NOFILE);
	raise_soft_limit(RLIMIT_MEMLOCK);
	stop_watch();
	setup_sampler(&run->sampler, options, run->command.pid, notes);
}

static void note_hidden_mappings(struct run *run, size_t count)
{
	if (!count)
		return;
	AUTO_FREE char *text = xasprintf(
		"this user may not read the mappings of %zu running processes, whose code stays unnamed; run as root",
		count);

	meta_write_note(&run->out, text);
}

static void snapshot_target(struct run *run)
{
	const struct target *target = &run->options.target;
	struct transcript *transcript = run->drain.transcript;
	SCOPED(tasks_free) struct tasks done = { 0 };
	size_t hidden = target->kind == TARGET_CPUS ? snapshot_all(transcript) : 0;

	if (target->kind == TARGET_COMMAND) {
		/* The first samples come in the middle of the exec, before the kernel renames the
		 * task. */
		struct str name = str_basename(str_of(target->command[0]));

		name.len = MIN(name.len, TASK_NAME_LENGTH);
		snapshot_name(transcript, run->command.pid, run->command.pid, name);
	}
	for (size_t i = 0; i < target->pids.count + target->tids.count; i++) {
		pid_t pid = i < target->pids.count
				    ? target->pids.items[i]
				    : tasks_process_of(target->tids.items[i - target->pids.count]);

		if (!tasks_have(&done, pid))
			hidden += !snapshot_process(transcript, pid);
		array_push(&done, pid);
	}
	note_hidden_mappings(run, hidden);
}

static void write_header(struct run *run, struct str notes)
{
	const struct options *options = &run->options;
	uint64_t now_ns = clock_now_ns();
	struct transcript_setup setup = {
		.source = TRANSCRIPT_LIVE,
		.arch = UNWIND_NATIVE,
		.stacks = options->stacks,
		.max_frames = options->max_frames,
		.load_kallsyms = setup_sees_kernel(options) ? kernel_load_running : NULL,
		.utc_offset_ns = (int64_t)(clock_read_ns(CLOCK_REALTIME) - now_ns),
		.monotonic = true,
	};

	meta_write_section(&run->out, STREAM_SAMPLES);
	origin_write_local(options->argv, "monotonic", now_ns, &run->out);
	array_each(sampled, &run->sampler.events) {
		const struct event *event = sampled->event;
		bool in_ns = event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK) ||
			     event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK);

		sampled->how = sampler_attr(&run->sampler, sampled, event->parts.items);
		transcript_event_open(&sampled->stream, event->name, in_ns ? "ns" : NULL,
				      &sampled->how, &run->out);
	}
	buf_add(&run->out, notes);
	run->drain = (struct drain){ &run->sampler, transcript_open(&setup, &run->out), &run->out };
}

static void start(struct run *run)
{
	const struct options *options = &run->options;
	size_t cpus = (size_t)cpuset_count(&options->target.cpus);
	struct err err;

	snapshot_target(run);
	run->drain.backlog_limit =
		options->queue_size ?: MIN(cpus * QUEUE_PER_CPU, LARGEST_DEFAULT_QUEUE);
	run->drain.backlog = backlog_open(options->output ? outfile.fd : STDOUT_FILENO, &err);
	if (!run->drain.backlog)
		stage_die(&err);
	if (options->target.kind == TARGET_CPUS)
		sampler_enable(&run->sampler);
	run->start_ns = clock_now_ns();
	if (options->target.command && !command_start(&run->command, &err))
		stage_die(&err);
	if (options->output && !outfile_begin(&outfile, &err))
		stage_die(&err);
	drain_flush(&run->drain);
}

static enum ending check_ending(struct run *run, uint64_t elapsed_ns)
{
	const struct options *options = &run->options;

	if (stop_signal())
		return SIGNALLED;
	if (options->target.command && command_wait(&run->command, 0))
		return TARGET_ENDED;
	if (options->target.kind == TARGET_TASKS && sampler_tasks_ended(&run->sampler))
		return TARGET_ENDED;
	if (options->duration_ns && elapsed_ns >= options->duration_ns)
		return TIME_IS_UP;
	return backlog_error(run->drain.backlog) ? OUTPUT_FAILED : GOING_ON;
}

static enum ending sample(struct run *run)
{
	enum { STOP, OUTPUT, FIRST_RING };
	size_t count = FIRST_RING + run->sampler.ring_fds.count;
	AUTO_FREE struct pollfd *fds = xcalloc(count, sizeof *fds);
	enum ending ending = GOING_ON;

	fds[STOP] = (struct pollfd){ stop_fd(), POLLIN };
	/* A reader that has gone shows here even when we have nothing to write. */
	fds[OUTPUT] = (struct pollfd){ run->options.output ? outfile.fd : STDOUT_FILENO };
	for (size_t i = FIRST_RING; i < count; i++)
		fds[i] = (struct pollfd){ run->sampler.ring_fds.items[i - FIRST_RING], POLLIN };
	struct progress progress = progress_begin(fds[OUTPUT].fd);

	for (uint64_t now_ns = run->start_ns; !ending; now_ns = clock_now_ns()) {
		uint64_t end_ns = run->options.duration_ns
					  ? run->start_ns + run->options.duration_ns
					  : UINT64_MAX;
		struct timespec timeout =
			clock_timespec(MIN(TICK_NS, end_ns - MIN(now_ns, end_ns)));

		ppoll(fds, count, &timeout, NULL);
		if (fds[STOP].revents)
			stop_clear_fd();
		now_ns = clock_now_ns();
		ending = fds[OUTPUT].revents ? OUTPUT_FAILED
					     : check_ending(run, now_ns - run->start_ns);
		if (!ending) {
			drain_rings(&run->drain, now_ns - SETTLE_NS);
			progress_update(&progress, now_ns - run->start_ns, run->drain.samples,
					run->drain.lost);
		}
	}
	progress_end(&progress);
	return ending;
}

static void warn_of_shortfalls(struct run *run)
{
	array_each(sampled, &run->sampler.events) {
		if (sampled->samples || run->options.target.cpus_given ||
		    !sampler_never_ran(&run->sampler, sampled))
			continue;
		AUTO_FREE char *text = xasprintf(
			"%s was never on the PMU: its group has more members than there are free counters",
			sampled->event->name);

		stage_warn("%s", text);
		meta_write_note(&run->out, text);
	}
	/* In a pipeline the report says this. */
	if (run->options.output && run->drain.lost)
		stage_warn("%ju of %ju samples were lost; a report on the file says why",
			   (uintmax_t)run->drain.lost,
			   (uintmax_t)(run->drain.lost + run->drain.samples));
}

static void write_end(struct run *run, enum ending ending, uint64_t duration_ns, bool has_status)
{
	meta_begin(&run->out, "end");
	meta_add_seconds(&run->out, "duration", duration_ns);
	if (has_status)
		meta_add_i64(&run->out, "status", run->command.status);
	if (ending == TIME_IS_UP || ending == SIGNALLED)
		meta_add_text(&run->out, "stopped",
			      str_of(ending == SIGNALLED ? stop_signal_name() : "duration"));
	meta_end(&run->out);
	drain_flush(&run->drain);
}

static _Noreturn void finish(struct run *run, enum ending ending)
{
	bool has_command = run->options.target.command;
	/* Where we end the command for our own reasons, its status says nothing about it. */
	bool status_counts = has_command && (run->command.ended || ending == SIGNALLED);

	sampler_disable(&run->sampler);
	uint64_t duration_ns = clock_now_ns() - run->start_ns;

	drain_rings(&run->drain, UINT64_MAX);
	/* Before the names are closed: a JIT may write its map as it ends. */
	bool command_ended = has_command && (run->command.ended || stop_command(&run->command));

	transcript_close(run->drain.transcript);
	warn_of_shortfalls(run);
	write_end(run, ending, duration_ns, status_counts && command_ended);
	int error = backlog_close(run->drain.backlog);

	drain_free(&run->drain);
	if (run->options.output && close(outfile.fd) < 0 && !error)
		error = errno;
	/* The next stage need not wait for the command, nor for the kernel to close our events. */
	close(STDOUT_FILENO);
	if (has_command)
		command_wait(&run->command, -1);
	if (error || ending == OUTPUT_FAILED)
		stage_output_failed(error ?: EPIPE);
	if (run->options.output)
		stage_note("%ju samples are in %s", (uintmax_t)run->drain.samples,
			   run->options.output);
	exit(status_counts ? run->command.status : 0);
}

int main(int argc, char **argv)
{
	static struct run run;
	struct buf notes = { 0 };

	stage_init("pmu-sample");
	stage_writes_records(STREAM_SAMPLES);
	options_parse(&run.options, argc, argv);
	prepare(&run, &notes);
	write_header(&run, buf_str(&notes));
	buf_free(&notes);
	start(&run);
	finish(&run, sample(&run));
}
