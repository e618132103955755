/* The rows that no kernel counter feeds: tool events, sensors, and what rusage stands in for. */
#pragma once
#include "pmu-count/counters.h"
#include "proc/command.h"

struct gauges {
	const struct target *target;
	const struct command *command; /* NULL if there is none */
	int64_t *last; /* for each series: its total at the last reading */
};

/* Takes the totals from which a run counts. */
void gauges_start(struct gauges *gauges, const struct table *table);
/* After counters_read: sets the rows. */
void gauges_read(struct gauges *gauges, struct table *table);
/* They are known only for a command that is the target, and has ended. */
void gauges_read_command_times(const struct gauges *gauges, struct table *table);

/* For a command when perf_event_open is refused: marks the series that rusage has, whose rows
 * gauges_read then sets. */
void gauges_adopt_rusage(struct table *table, struct fate *fates);
