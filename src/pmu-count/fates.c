/* Says which events are not counted in full, with one note for each cause. */
#include "pmu-count/counters.h"
#include "proc/topology.h"

/* Appends the events that had this status for this cause. True if the user named one of them. */
static bool list_events(const struct counters *counters, const char *cause,
			enum count_status status, struct buf *out)
{
	static const char *const verdicts[] = { [COUNT_OK] = "user mode only",
						[COUNT_NOT_COUNTED] = "not counted",
						[COUNT_NOT_SUPPORTED] = "not supported" };
	const struct options *options = counters->options;
	bool any = false, named = false;

	for (size_t i = 0; i < options->events.list.count; i++) {
		const struct fate *fate = &counters->fates[i];

		if (!fate->cause || fate->status != status || strcmp(fate->cause, cause) != 0)
			continue;
		buf_printf(out, "%s%s",
			   any	      ? ", "
			   : out->len ? "; "
				      : "",
			   options->events.list.items[i].name);
		any = true;
		named |= i < options->named_events;
	}
	if (any)
		buf_printf(out, ": %s", verdicts[status]);
	return named;
}

static void explain_cause(const struct counters *counters, const char *cause)
{
	SCOPED(buf_free) struct buf events = { 0 };

	if (counters->refused) {
		notes_add(counters->notes, true,
			  "only times, faults and switches are known, from rusage: %s", cause);
		return;
	}
	list_events(counters, cause, COUNT_OK, &events);
	list_events(counters, cause, COUNT_NOT_COUNTED, &events);
	bool warns = events.len;

	/* That a machine lacks some default events is no news for cron's mail. */
	warns |= list_events(counters, cause, COUNT_NOT_SUPPORTED, &events);
	notes_add(counters->notes, warns, "%s, because %s", buf_text(&events), cause);
}

void counters_explain(const struct counters *counters)
{
	const struct options *options = counters->options;
	bool of_tasks = options->target.kind != TARGET_CPUS || options->aggregation == PER_THREAD;

	for (size_t i = 0; i < options->events.list.count; i++) {
		const struct event *event = &options->events.list.items[i];
		const struct fate *fate = &counters->fates[i];

		if (fate->cause)
			explain_cause(counters, fate->cause);
		if (fate->cause && counters->refused)
			return;
		if (!fate->cause && of_tasks && event->parts.count &&
		    event->parts.items[0].reach == PART_UNCORE)
			notes_add(
				counters->notes, true,
				"%s is counted for the whole machine, since its PMU knows no tasks",
				event->name);
	}
}

void counters_note_new_cpus(const struct counters *counters)
{
	const struct target *target = &counters->options->target;
	struct cpuset online;
	struct err unknown;

	if (target->kind != TARGET_CPUS || target->cpus_given ||
	    counters->options->aggregation == PER_THREAD ||
	    !topology_online("/sys", &online, &unknown))
		return;
	cpuset_each(cpu, &online)
		if (!cpuset_has(&target->cpus, cpu))
			notes_add(counters->notes, true,
				  "CPU %d came online after the start, and is not counted", cpu);
}
