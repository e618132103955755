/* pmu-count: counts events over a run, in intervals or over repeated runs. */
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "common/stage.h"
#include "common/stop.h"
#include "pmu-count/gauges.h"
#include "pmu-count/metrics.h"
#include "pmu-count/output.h"
#include "pmu-count/repeat.h"
#include "pmu-count/waiter.h"

struct session {
	struct options options;
	struct notes notes;
	struct table table;
	struct counters counters;
	struct gauges gauges;
	struct command command;
	struct waiter waiter;
	struct output output;
	struct ending ending;
	uint64_t start_ns; /* of counting, in this run */
};

static void run_hook(const struct options *options, const char *name, char *script)
{
	char shell[] = "/bin/sh", flag[] = "-c", *argv[] = { shell, flag, script, NULL };
	struct command hook;
	struct err err;

	if (!script || stop_signal())
		return;
	if (!command_prepare(&hook, argv, output_takes_stdout(options), &err) ||
	    !command_start(&hook, &err))
		stage_die(&err);
	while (!command_wait(&hook, 0) && !stop_signal()) {
		poll(&(struct pollfd){ stop_fd(), POLLIN }, 1, -1);
		stop_clear_fd();
	}
	stop_command(&hook);
	if (hook.status && !stop_signal())
		stage_fail(STATUS_FAILURE, "the --%s command failed with status %d", name,
			   hook.status);
}

static void prepare(struct session *session)
{
	struct options *options = &session->options;
	struct counters *counters = &session->counters;
	bool first = !session->table.grid;
	struct err err;

	if (options->target.command && !command_prepare(&session->command, options->target.command,
							output_takes_stdout(options), &err))
		stage_die(&err);
	counters_attach(counters, session->command.pid);
	counters_bind(counters, &session->table);
	if (!first)
		return;
	counters_explain(counters);
	if (counters->refused)
		gauges_adopt_rusage(&session->table, counters->fates);
	metrics_choose(&session->table, counters->fates);
}

static void start_counting(struct session *session)
{
	gauges_start(&session->gauges, &session->table);
	counters_enable(&session->counters);
	session->start_ns = clock_now_ns();
	session->table.time_ns = 0;
}

/* False if the run was over before the delay was. */
static bool start(struct session *session)
{
	uint64_t delay_ns = session->options.delay_ns;
	struct err err;

	if (!delay_ns)
		start_counting(session);
	if (session->options.target.command && !command_start(&session->command, &err))
		stage_die(&err);
	if (!session->output.out)
		output_begin(&session->output);
	if (!delay_ns)
		return true;
	bool goes_on = waiter_sleep_until(&session->waiter, clock_now_ns() + delay_ns);

	start_counting(session);
	return goes_on;
}

static void measure(struct session *session)
{
	struct table *table = &session->table;
	uint64_t time_ns = clock_now_ns() - session->start_ns;

	table->elapsed_ns = (double)(time_ns - table->time_ns);
	table->time_ns = time_ns;
	counters_read(&session->counters, table);
	gauges_read(&session->gauges, table);
}

static void show(struct session *session)
{
	metrics_compute(&session->table);
	output_table(&session->output);
}

/* Shows each interval but the last, and says whether it was our limit that ended the run. */
static bool wait_out(struct session *session)
{
	const struct options *options = &session->options;
	uint64_t limit_ns = options->timeout_ns ?: NEVER, interval_ns = options->interval_ns;

	for (uint64_t intervals = 1;; intervals++) {
		/* Always a multiple of the interval: being late once makes nothing else late. */
		uint64_t next_ns =
			interval_ns ? (session->table.time_ns / interval_ns + 1) * interval_ns
				    : NEVER;

		next_ns = MIN(next_ns, limit_ns);
		if (!waiter_sleep_until(&session->waiter,
					next_ns == NEVER ? NEVER : session->start_ns + next_ns))
			return false;
		if (next_ns == limit_ns || intervals == options->interval_count)
			return true;
		measure(session);
		/* At most once a second, since it costs more than the counters do. */
		if (next_ns % NS_PER_SECOND < interval_ns)
			counters_note_new_cpus(&session->counters);
		show(session);
	}
}

static void end_command(struct session *session)
{
	struct command *command = &session->command;
	/* The signal that we send is no failure of the command's. */
	bool ours = !command->ended && !stop_signal();

	if (!command->ended && !stop_command(command))
		notes_add(&session->notes, true, "%s (process %d) ignored SIGTERM, and still runs",
			  command->argv[0], command->pid);
	if (!command->ended || (ours && command->status == 128 + SIGTERM))
		return;
	if (session->ending.status <= 0)
		session->ending.status = command->status;
	if (command->status && !stop_signal())
		notes_add(&session->notes, false, "%s ended with status %d", command->argv[0],
			  command->status);
}

/* Leaves the counts of the run, or of its last interval, in the table. */
static void run_once(struct session *session)
{
	const struct options *options = &session->options;

	run_hook(options, "pre", options->pre);
	if (options->sync)
		sync();
	prepare(session);
	bool counted = start(session);

	if (counted && wait_out(session))
		session->ending.stopped = "duration";
	/* With rusage alone, nothing is known until the command has ended. */
	if (session->counters.refused && !session->command.ended)
		stop_command(&session->command);
	measure(session);
	counters_note_new_cpus(&session->counters);
	if (!counted) {
		notes_add(&session->notes, true, "the run was over before the delay of -D was");
		array_each(row, &session->table.rows)
			row_set_missing(*row, MAX((*row)->status, COUNT_NOT_COUNTED));
	}
	session->ending.duration_ns += session->table.time_ns;
	if (options->target.command)
		end_command(session);
	gauges_read_command_times(&session->gauges, &session->table);
}

static bool is_over(const struct session *session)
{
	return stop_signal() || (session->waiter.watches_tasks && !session->waiter.tasks.count);
}

static void run_for_mean(struct session *session)
{
	struct repeat repeat = { 0 };

	for (uint64_t run = 0; run < session->options.runs && (!run || !is_over(session)); run++) {
		run_once(session);
		/* A run that was cut short would spoil the mean of the whole ones. */
		if (!run || !stop_signal())
			repeat_add(&repeat, &session->table);
		run_hook(&session->options, "post", session->options.post);
	}
	repeat_finish(&repeat, &session->table);
	show(session);
}

static void run_and_show_each(struct session *session)
{
	const struct options *options = &session->options;
	uint64_t total_ns = 0;

	for (bool first = true; first || (!options->runs && !is_over(session)); first = false) {
		struct ending previous = session->ending;

		session->ending = (struct ending){ .status = -1 };
		run_once(session);
		/* A run that was cut short is not one to compare with the others. */
		if (!first && stop_signal()) {
			session->ending = previous;
			return;
		}
		if (!first)
			output_next_run(&session->output, &previous);
		/* Outside the stream, it is the time that tells the runs apart. */
		total_ns += session->ending.duration_ns;
		if (options->format != FORMAT_RECORDS)
			session->table.time_ns = total_ns;
		show(session);
		run_hook(options, "post", options->post);
	}
}

int main(int argc, char **argv)
{
	static struct session session;
	struct options *options = &session.options;

	stage_init("pmu-count");
	options_parse(options, argc, argv);
	struct command *command = options->target.command ? &session.command : NULL;

	session.notes = NOTES_EMPTY;
	session.table = (struct table){ .runs = 1, .elapsed_spread = NAN };
	session.counters = (struct counters){ options, &session.notes };
	session.gauges = (struct gauges){ &options->target, command };
	session.output = (struct output){ options, &session.table, &session.notes };
	session.ending.status = -1;
	output_open(options);
	stop_watch();
	waiter_open(&session.waiter, &options->target, command);
	if (!command && !options->timeout_ns && !options->interval_ns)
		stage_note("counting; Ctrl-C stops and shows the result");
	if (options->runs > 1)
		run_for_mean(&session);
	else
		run_and_show_each(&session);
	if (stop_signal())
		session.ending.stopped = stop_signal_name();
	output_end(&session.output, &session.ending);
	return MAX(session.ending.status, 0);
}
