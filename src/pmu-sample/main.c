/* pmu-sample: samples events, and writes their raw addresses and stacks as a record stream. */
#include <poll.h>
#include <sched.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/outfile.h"
#include "common/stage.h"
#include "common/stop.h"
#include "live/pumps.h"
#include "pmu-sample/header.h"
#include "pmu-sample/progress.h"
#include "pmu-sample/setup.h"
#include "stream/meta.h"

/* Within the stream's promise of 100 ms; each tick wakes every stage, with its caches cold. Writing
 * no oftener than this, unless a batch is full, also keeps a system-wide trace from feeding on the
 * pipeline's own system calls. */
#define TICK_NS (80 * NS_PER_MS)
/* The entries of a JIT's map are dated by the tick in which they appear. */
#define SHORT_TICK_NS (40 * NS_PER_MS)

enum { QUEUE_PER_CPU = 32 << 20, LARGEST_DEFAULT_QUEUE = 1 << 30, CPUS_PER_DRAIN_THREAD = 32 };

enum ending { GOING_ON, TARGET_ENDED, TIME_IS_UP, SIGNALLED, OUTPUT_FAILED };

struct run {
	struct options options;
	struct command command;
	struct sampler sampler;
	struct pumps *pumps; /* NULL where one thread drains */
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
	if (options->overwrite)
		stop_watch_request();
	if (options->priority &&
	    sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ options->priority }) < 0)
		stage_fail(STATUS_FAILURE, "-r needs root, or \"ulimit -r %d\": %s",
			   options->priority, strerror(errno));
	setup_sampler(&run->sampler, options, run->command.pid, notes);
}

static int output_fd(const struct run *run)
{
	return run->options.output ? outfile.fd : STDOUT_FILENO;
}

static void start_threads(struct run *run)
{
	const struct options *options = &run->options;
	size_t cpus = (size_t)cpuset_count(&options->target.cpus);
	size_t drainers = options->drain_threads ?: howmany(cpus, CPUS_PER_DRAIN_THREAD);
	struct err err;

	run->drain.backlog_limit =
		options->queue_size ?: MIN(cpus * QUEUE_PER_CPU, LARGEST_DEFAULT_QUEUE);
	run->drain.backlog = backlog_open(output_fd(run), &err);
	if (!run->drain.backlog)
		stage_die(&err);
	if (drainers == 1)
		return;
	run->pumps = pumps_start(&run->sampler.rings, drainers, &run->sampler.tracker, &err);
	if (!run->pumps)
		stage_die(&err);
}

static void start(struct run *run)
{
	const struct options *options = &run->options;
	struct err err;

	header_add_processes(&run->drain, options, run->command.pid);
	start_threads(run);
	sampler_enable(&run->sampler);
	run->start_ns = clock_now_ns();
	if (options->wall)
		header_add_sleepers(&run->drain, options, run->start_ns);
	if (options->target.command && !command_start(&run->command, &err))
		stage_die(&err);
	if (options->output && !outfile_begin(&outfile, &err))
		stage_die(&err);
	if (options->overwrite)
		meta_write_note(
			&run->out,
			"a flight recording: only the latest samples before each SIGUSR2 and before the end");
	drain_flush(&run->drain);
	if (options->overwrite)
		run->drain.recorder.size = run->sampler.rings.sample_size *
					   (size_t)cpuset_count(&options->target.cpus);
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

static void publish(struct run *run, bool requested)
{
	drain_write_losses(&run->drain, false);
	drain_flush(&run->drain);
	if (requested)
		recorder_dump(&run->drain.recorder, run->drain.backlog);
}

static enum ending sample(struct run *run)
{
	enum { STOP, OUTPUT, PUMPS, FIRST_RING };
	const struct rings *rings = &run->sampler.rings;
	AUTO_FREE struct pollfd *fds = xcalloc(FIRST_RING + rings->count, sizeof *fds);
	uint64_t end_ns =
		run->options.duration_ns ? run->start_ns + run->options.duration_ns : UINT64_MAX;
	struct progress progress = progress_begin(output_fd(run));
	enum ending ending = GOING_ON;

	fds[STOP] = (struct pollfd){ stop_fd(), POLLIN };
	/* A reader that has gone shows here even when we have nothing to write. */
	fds[OUTPUT] = (struct pollfd){ output_fd(run) };
	fds[PUMPS] = (struct pollfd){ run->pumps ? pumps_fd(run->pumps) : -1, POLLIN };
	for (size_t i = 0; i < rings->count; i++)
		fds[FIRST_RING + i] = (struct pollfd){ rings->items[i].fd, POLLIN };
	for (uint64_t tick_ns = MIN(run->start_ns + SHORT_TICK_NS, end_ns); !ending;) {
		uint64_t now_ns = clock_now_ns();
		struct timespec timeout = clock_timespec(tick_ns > now_ns ? tick_ns - now_ns : 0);

		ppoll(fds, FIRST_RING + rings->count, &timeout, NULL);
		bool signalled = stop_clear_fd(), requested = stop_take_request();

		/* Read before the rings, so that no record is taken ahead of one that caused it. */
		now_ns = clock_now_ns();
		drain_rings(&run->drain, run->pumps ? pumps_reached(run->pumps) : now_ns);
		if (now_ns < tick_ns && !signalled && !requested && !fds[OUTPUT].revents)
			continue;
		tick_ns =
			MIN(now_ns + (transcript_has_met_jit(run->drain.transcript) ? SHORT_TICK_NS
										    : TICK_NS),
			    end_ns);
		publish(run, requested);
		progress_update(&progress, now_ns - run->start_ns, run->drain.samples,
				run->drain.lost);
		ending = fds[OUTPUT].revents ? OUTPUT_FAILED
					     : check_ending(run, now_ns - run->start_ns);
	}
	progress_end(&progress);
	return ending;
}

/* Returns when sampling stopped. */
static uint64_t drain_the_rest(struct run *run)
{
	sampler_disable(&run->sampler);
	uint64_t stop_ns = clock_now_ns();

	while (run->pumps && !pumps_finish(run->pumps))
		drain_rings(&run->drain, pumps_reached(run->pumps));
	drain_rings(&run->drain, clock_now_ns());
	wall_finish(&run->drain.wall, stop_ns);
	drain_write_losses(&run->drain, true);
	drain_flush(&run->drain);
	return stop_ns;
}

static void warn_of_shortfalls(struct run *run)
{
	array_each(sampled, &run->sampler.events) {
		if (!sampled->samples && !run->options.target.cpus_given && !run->options.cgroups &&
		    sampler_never_ran(&run->sampler, sampled))
			stage_warn_in(
				&run->out,
				"%s was never on the PMU: its group has more members than there are free counters",
				sampled->event->name);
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
	recorder_dump(&run->drain.recorder, run->drain.backlog);
}

static _Noreturn void finish(struct run *run, enum ending ending)
{
	bool has_command = run->options.target.command;
	/* Where we end the command for our own reasons, its status says nothing about it. */
	bool status_counts = has_command && (run->command.ended || ending == SIGNALLED);

	uint64_t duration_ns = drain_the_rest(run) - run->start_ns;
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
	if (run->options.output && !run->options.overwrite)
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
	run.drain = (struct drain){ .sampler = &run.sampler, .out = &run.out };
	header_write(&run.drain, &run.options, buf_str(&notes));
	buf_free(&notes);
	start(&run);
	finish(&run, sample(&run));
}
