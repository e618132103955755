/* The two tables that pmu-timehist writes: of runs, and of threads. */
#pragma once
#include "pmu-timehist/options.h"
#include "sched/totals.h"

void rows_write_columns(const struct options *options, struct buf *out);
void rows_write_run(const struct options *options, const struct history_run *run, struct buf *out);
/* Without sees_migrations, their number is not known. */
void rows_write_thread(const struct options *options, const struct totals_thread *thread,
		       bool sees_migrations, struct buf *out);
