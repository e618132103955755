#include "pmu-count/table.h"

#include <math.h>

/* cycles:u on cpu_atom is cpu_atom/cycles/u; imc/reads/ on uncore_imc_1 is uncore_imc_1/reads/. */
static char *name_part(const struct event *event, const char *pmu)
{
	struct str name = str_of(event->name), head;
	const char *slash = strchr(event->name, '/');

	if (slash && event->kind == EVENT_PMU)
		return xasprintf("%s%s", pmu, slash);
	if (slash || event->kind == EVENT_TRACEPOINT || event->kind == EVENT_VENDOR)
		return xasprintf("%s/%s/", pmu, event->name);
	str_split(&name, ':', &head);
	return xasprintf("%s/%.*s/%.*s", pmu, STR_ARG(head), STR_ARG(name));
}

static void add_series(struct table *table, const struct options *options, size_t index)
{
	const struct event *event = &options->events.list.items[index];
	struct series series = { event, index, .cgroup = options_cgroup(options, index),
				 .unscaled = options->no_scale };

	if (options->split && event->parts.count > 1) {
		array_each(part, &event->parts) {
			series.name = name_part(event, part->pmu);
			series.pmu = part->pmu;
			array_push(&table->series, series);
		}
		return;
	}
	if (event->parts.count == 1 && event->parts.items[0].reach == PART_CORE_TYPE) {
		series.pmu = event->parts.items[0].pmu;
		/* Scaling would invent counts for the time that a task spent on other core types.
		 */
		series.unscaled |=
			options->target.kind != TARGET_CPUS || options->aggregation == PER_THREAD;
	}
	series.name = xstrdup(event->name);
	array_push(&table->series, series);
}

void table_lay_out(struct table *table, const struct options *options)
{
	for (size_t i = 0; i < options->events.list.count; i++)
		add_series(table, options, i);
	table->grid = xcalloc(table->scopes.count * table->series.count + 1, sizeof *table->grid);
	for (size_t scope = 0; scope < table->scopes.count; scope++)
		for (size_t series = 0; series < table->series.count; series++)
			*table_row(table, scope, series) =
				(struct row){ &table->scopes.items[scope],
					      &table->series.items[series], .spread = NAN };
}

static int compare_scopes(const struct row *a, const struct row *b)
{
	for (size_t i = 0; i < COUNT_OF(a->scope->key); i++)
		if (a->scope->key[i] != b->scope->key[i])
			return COMPARE(a->scope->key[i], b->scope->key[i]);
	return 0;
}

static int by_scope(const void *left, const void *right)
{
	const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;

	return compare_scopes(a, b) ?: COMPARE(a->series, b->series);
}

static int by_series(const void *left, const void *right)
{
	const struct row *a = *(struct row *const *)left, *b = *(struct row *const *)right;

	return COMPARE(a->series, b->series) ?: compare_scopes(a, b);
}

void table_list_rows(struct table *table, const struct options *options)
{
	bool side_by_side = options->aggregation == PER_CPU || options->aggregation == PER_THREAD;

	for (size_t i = 0; i < table->scopes.count * table->series.count; i++)
		if (table->grid[i].exists)
			array_push(&table->rows, &table->grid[i]);
	array_sort(&table->rows, side_by_side ? by_series : by_scope);
}

size_t table_series_of(const struct table *table, size_t event, size_t part)
{
	size_t first = event;

	while (table->series.items[first].event_index != event)
		first++;
	bool split = first + part < table->series.count &&
		     table->series.items[first + part].event_index == event;

	return split ? first + part : first;
}

void row_settle(struct row *row)
{
	if (!tally_counted(&row->tally)) {
		row_set_missing(row, COUNT_NOT_COUNTED);
		return;
	}
	bool scaled = tally_has_gaps(&row->tally) && !row->series->unscaled;

	row->status = scaled ? COUNT_SCALED : COUNT_OK;
	row->value = (scaled ? tally_estimate(&row->tally) : (double)row->tally.sum.count) *
		     row->series->event->scale;
}

void row_set(struct row *row, int64_t raw, double elapsed_ns)
{
	row->tally =
		(struct tally){ { (uint64_t)raw, (uint64_t)elapsed_ns, (uint64_t)elapsed_ns } };
	row->status = COUNT_OK;
	row->value = (double)raw * row->series->event->scale;
}

void row_set_missing(struct row *row, enum count_status status)
{
	row->status = status;
	row->value = NAN;
}
