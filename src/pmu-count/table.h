/* The result of an interval or a run: a row for each scope and event. */
#pragma once
#include "event/tally.h"
#include "pmu-count/options.h"

enum count_status { COUNT_OK, COUNT_SCALED, COUNT_NOT_COUNTED, COUNT_NOT_SUPPORTED };

/* What rows are summed over: all, a CPU, a core, a thread and so on. */
struct scope {
	char *name;
	int key[3]; /* what it is sorted by */
};

/* An event, or with --no-merge one part of it. */
struct series {
	const struct event *event;
	size_t event_index;
	char *name;
	const char *cgroup, *pmu; /* or NULL */
	bool unscaled, from_rusage;
	const struct metric *metric; /* or NULL */
	const struct series *base; /* what the metric divides by; NULL for the time elapsed */
};

struct row {
	const struct scope *scope;
	const struct series *series;
	bool exists; /* an uncore event has no row on most CPUs */
	bool fed, evicted; /* by at least one counter; at least one has lost its place */
	int cpus;
	struct tally tally;
	enum count_status status;
	double value; /* in the event's unit; NAN if there is none, as for the next two */
	double spread, metric;
};

struct table {
	ARRAY(struct scope) scopes; /* the first is "all" */
	ARRAY(struct series) series;
	struct row *grid; /* by scope, then by series */
	ARRAY(struct row *) rows; /* those that exist, in the order of output */

	uint64_t time_ns; /* since counting began */
	uint64_t runs; /* that the values are means of */
	double elapsed_ns, elapsed_spread;
	double user_ns, system_ns; /* the command's, or NAN */
};

/* Fixes the series, and makes the grid for the scopes that have been added. */
void table_lay_out(struct table *table, const struct options *options);
/* Fixes the rows, once those that exist are marked. */
void table_list_rows(struct table *table, const struct options *options);
/* The series of an event's part. */
size_t table_series_of(const struct table *table, size_t event, size_t part);

static inline struct row *table_row(const struct table *table, size_t scope, size_t series)
{
	return &table->grid[scope * table->series.count + series];
}

/* Sets the status and the value from the tally. */
void row_settle(struct row *row);
/* For a row that the kernel does not count. */
void row_set(struct row *row, int64_t raw, double elapsed_ns);
void row_set_missing(struct row *row, enum count_status status);
