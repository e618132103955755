#include "pmu-count/repeat.h"

#include <math.h>

struct repeated_row {
	struct average value;
	struct reading sum;
	enum count_status status; /* scaled, if any run was */
};

/* Welford's method, which loses no digits when the spread is small beside the mean. */
static void average_add(struct average *average, double value)
{
	if (isnan(value))
		return;
	double distance = value - average->mean;

	average->mean += distance / (double)++average->count;
	average->squares += distance * (value - average->mean);
}

static double average_mean(const struct average *average)
{
	return average->count ? average->mean : NAN;
}

/* The standard error of the mean, as a percentage of it. */
static double average_spread(const struct average *average)
{
	double count = (double)average->count;

	if (count < 2)
		return NAN;
	double error = sqrt(average->squares / (count - 1) / count);

	return average->mean != 0 ? 100 * error / fabs(average->mean) : 0;
}

void repeat_add(struct repeat *repeat, const struct table *table)
{
	if (!repeat->rows)
		repeat->rows = xcalloc(table->rows.count + 1, sizeof *repeat->rows);
	for (size_t i = 0; i < table->rows.count; i++) {
		const struct row *row = table->rows.items[i];
		struct repeated_row *repeated = &repeat->rows[i];

		average_add(&repeated->value, row->value);
		repeated->sum.count += row->tally.sum.count;
		repeated->sum.enabled_ns += row->tally.sum.enabled_ns;
		repeated->sum.running_ns += row->tally.sum.running_ns;
		if (row->status == COUNT_SCALED)
			repeated->status = COUNT_SCALED;
	}
	average_add(&repeat->elapsed, table->elapsed_ns);
	average_add(&repeat->user, table->user_ns);
	average_add(&repeat->system, table->system_ns);
}

void repeat_finish(struct repeat *repeat, struct table *table)
{
	uint64_t runs = repeat->elapsed.count;

	for (size_t i = 0; i < table->rows.count; i++) {
		struct row *row = table->rows.items[i];
		const struct repeated_row *repeated = &repeat->rows[i];

		row->value = average_mean(&repeated->value);
		row->spread = average_spread(&repeated->value);
		row->tally.sum =
			(struct reading){ (uint64_t)((int64_t)repeated->sum.count / (int64_t)runs),
					  repeated->sum.enabled_ns / runs,
					  repeated->sum.running_ns / runs };
		if (repeated->value.count)
			row->status = repeated->status;
		else if (row->status != COUNT_NOT_SUPPORTED)
			row->status = COUNT_NOT_COUNTED;
	}
	table->runs = runs;
	table->elapsed_ns = repeat->elapsed.mean;
	table->time_ns = (uint64_t)table->elapsed_ns;
	table->elapsed_spread = average_spread(&repeat->elapsed);
	table->user_ns = average_mean(&repeat->user);
	table->system_ns = average_mean(&repeat->system);
	free(repeat->rows);
}
