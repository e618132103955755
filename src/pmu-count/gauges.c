#include "pmu-count/gauges.h"

#include <math.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/num.h"
#include "event/tool.h"
#include "pmu-count/metrics.h"

#define UNKNOWN INT64_MIN

static int64_t timeval_ns(struct timeval time)
{
	return time.tv_sec * (int64_t)NS_PER_SECOND + time.tv_usec * 1000;
}

/* The sum of the words whose places are the bits of wanted, each in clock ticks. */
static int64_t sum_ticks_ns(struct str words, unsigned wanted)
{
	int64_t sum = 0, ticks;

	for (; wanted; wanted >>= 1)
		if (num_parse_i64(str_word(&words), &ticks) && wanted & 1)
			sum += ticks;
	return sum * ((int64_t)NS_PER_SECOND / sysconf(_SC_CLK_TCK));
}

static int64_t cpus_time_ns(const struct cpuset *cpus, bool user)
{
	enum { USER_AND_NICE = 1 << 0 | 1 << 1, SYSTEM_AND_INTERRUPTS = 1 << 2 | 1 << 5 | 1 << 6 };
	SCOPED(buf_free) struct buf text = { 0 };
	int64_t sum_ns = 0, cpu;

	if (!file_read(&text, "/proc/stat"))
		return UNKNOWN;
	for (struct str rest = buf_str(&text), line; str_split(&rest, '\n', &line);) {
		struct str name = str_word(&line);

		if (str_skip(&name, "cpu") && num_parse_i64(name, &cpu) && cpuset_has(cpus, cpu))
			sum_ns += sum_ticks_ns(line, user ? USER_AND_NICE : SYSTEM_AND_INTERRUPTS);
	}
	return sum_ns;
}

/* Adds a thread's time, or that of a process and the children that it has waited for. */
static bool add_task_time(int64_t *sum_ns, pid_t id, bool whole_process, bool user)
{
	enum { OWN_USER = 1 << 11, CHILDREN_USER = 1 << 13 }; /* system time follows each */
	SCOPED(buf_free) struct buf text = { 0 };

	if (!(whole_process ? file_read(&text, "/proc/%d/stat", id)
			    : file_read(&text, "/proc/%d/task/%d/stat", id, id)))
		return false;
	const char *after_name = strrchr(buf_text(&text), ')');

	if (after_name)
		*sum_ns += sum_ticks_ns(str_of(after_name + 1),
					(OWN_USER | (whole_process ? CHILDREN_USER : 0)) << !user);
	return after_name;
}

static int64_t target_time_ns(const struct gauges *gauges, bool user)
{
	const struct target *target = gauges->target;
	const struct command *command = gauges->command;
	int64_t sum_ns = 0;
	bool known = true;

	if (target->kind == TARGET_CPUS)
		return cpus_time_ns(&target->cpus, user);
	if (target->kind == TARGET_COMMAND && command->ended)
		return timeval_ns(user ? command->usage.ru_utime : command->usage.ru_stime);
	if (target->kind == TARGET_COMMAND)
		known = add_task_time(&sum_ns, command->pid, true, user);
	array_each(pid, &target->pids)
		known &= add_task_time(&sum_ns, *pid, true, user);
	array_each(tid, &target->tids)
		known &= add_task_time(&sum_ns, *tid, false, user);
	return known ? sum_ns : UNKNOWN;
}

static int64_t from_rusage(const struct event *event, const struct rusage *usage)
{
	if (metrics_is_clock(event))
		return timeval_ns(usage->ru_utime) + timeval_ns(usage->ru_stime);
	if (event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS))
		return usage->ru_minflt + usage->ru_majflt;
	if (event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN))
		return usage->ru_minflt;
	if (event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ))
		return usage->ru_majflt;
	if (event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES))
		return usage->ru_nvcsw + usage->ru_nivcsw;
	return UNKNOWN;
}

void gauges_adopt_rusage(struct table *table, struct fate *fates)
{
	array_each(series, &table->series) {
		if (from_rusage(series->event, &(struct rusage){ 0 }) == UNKNOWN)
			continue;
		/* Without modifiers, since rusage knows no modes. */
		AUTO_FREE char *name = series->name;

		series->name = xasprintf("%.*s:rusage", (int)strcspn(name, ":"), name);
		series->from_rusage = true;
		fates[series->event_index].status = COUNT_OK;
	}
}

/* The level or the running total that stands behind a series now. */
static int64_t read_gauge(const struct gauges *gauges, const struct series *series,
			  uint64_t time_ns)
{
	const struct event *event = series->event;
	int64_t value = UNKNOWN;

	if (series->from_rusage)
		return gauges->command->ended ? from_rusage(event, &gauges->command->usage)
					      : UNKNOWN;
	if (event->kind == EVENT_HWMON)
		return file_read_integer(UNKNOWN, "%s", event->source);
	enum tool_event tool = event->generic->config;

	if (tool == TOOL_DURATION_TIME)
		return (int64_t)time_ns;
	if (tool == TOOL_USER_TIME || tool == TOOL_SYSTEM_TIME)
		return target_time_ns(gauges, tool == TOOL_USER_TIME);
	tool_read_fact("/sys", tool, &value);
	return value;
}

void gauges_start(struct gauges *gauges, const struct table *table)
{
	free(gauges->last);
	gauges->last = xcalloc(table->series.count + 1, sizeof *gauges->last);
	array_each(series, &table->series)
		if (!series->event->parts.count && !series->event->snapshot)
			gauges->last[series - table->series.items] = read_gauge(gauges, series, 0);
}

void gauges_read(struct gauges *gauges, struct table *table)
{
	for (size_t i = 0; i < table->series.count; i++) {
		const struct series *series = &table->series.items[i];

		if (series->event->parts.count && !series->from_rusage)
			continue;
		int64_t now = read_gauge(gauges, series, table->time_ns), before = gauges->last[i];
		struct row *row = table_row(table, 0, i);

		if (now == UNKNOWN || before == UNKNOWN)
			row_set_missing(row, COUNT_NOT_COUNTED);
		else
			row_set(row, series->event->snapshot ? now : MAX(now - before, 0),
				table->elapsed_ns);
		if (!series->event->snapshot)
			gauges->last[i] = now;
	}
}

void gauges_read_command_times(const struct gauges *gauges, struct table *table)
{
	const struct command *command = gauges->command;
	bool has_times = gauges->target->kind == TARGET_COMMAND && command->ended;

	table->user_ns = has_times ? (double)timeval_ns(command->usage.ru_utime) : NAN;
	table->system_ns = has_times ? (double)timeval_ns(command->usage.ru_stime) : NAN;
}
