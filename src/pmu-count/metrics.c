#include "pmu-count/metrics.h"

#include <math.h>

#include "base/clock.h"

struct event_id {
	uint32_t type;
	uint64_t config;
};

#define HARDWARE(id)                                   \
	{                                              \
		PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id \
	}
#define LOADS(cache, result)                                                                    \
	{                                                                                       \
		PERF_TYPE_HW_CACHE,                                                             \
			PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_RESULT_##result << 16 \
	}
#define MISS_RATE(cache, name)                                           \
	{                                                                \
		LOADS(cache, MISS), LOADS(cache, ACCESS),                \
		{                                                        \
			"% of all " name " loads", name "-miss%", 100, 2 \
		}                                                        \
	}

static const struct ratio {
	struct event_id of, to;
	struct metric metric;
} ratios[] = {
	{ HARDWARE(INSTRUCTIONS), HARDWARE(CPU_CYCLES), { "insn per cycle", "ipc", 1, 2 } },
	{ HARDWARE(STALLED_CYCLES_FRONTEND),
	  HARDWARE(CPU_CYCLES),
	  { "% frontend cycles idle", "frontend-idle%", 100, 2 } },
	{ HARDWARE(STALLED_CYCLES_BACKEND),
	  HARDWARE(CPU_CYCLES),
	  { "% backend cycles idle", "backend-idle%", 100, 2 } },
	{ HARDWARE(BRANCH_MISSES),
	  HARDWARE(BRANCH_INSTRUCTIONS),
	  { "% of all branches", "branch-miss%", 100, 2 } },
	{ HARDWARE(CACHE_MISSES),
	  HARDWARE(CACHE_REFERENCES),
	  { "% of all cache refs", "cache-miss%", 100, 2 } },
	MISS_RATE(L1D, "L1-dcache"),
	MISS_RATE(L1I, "L1-icache"),
	MISS_RATE(LL, "LLC"),
	MISS_RATE(DTLB, "dTLB"),
	MISS_RATE(ITLB, "iTLB"),
};

static const struct metric utilization = { "CPUs utilized", "cpus-utilized", 1, 3 };
static const struct metric frequency = { "GHz", "ghz", 1, 3 };
static const struct metric power = { "W", "/sec", NS_PER_SECOND, 2, true };
static const struct metric rate = { "/sec", "/sec", NS_PER_SECOND, 3, true };
static const struct metric cpu_rate = { "/sec of CPU time", "/cpu-sec", NS_PER_SECOND, 3, true };

bool metrics_is_clock(const struct event *event)
{
	return event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK) ||
	       event_is(event, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
}

static bool same_text(const char *a, const char *b)
{
	return str_equal(str_of(a), str_of(b));
}

static bool same_modes(const struct event *a, const struct event *b)
{
	const struct perf_event_attr *x = &a->parts.items[0].attr, *y = &b->parts.items[0].attr;

	return x->exclude_user == y->exclude_user && x->exclude_kernel == y->exclude_kernel &&
	       x->exclude_host == y->exclude_host && x->exclude_guest == y->exclude_guest;
}

/* The series that watches the same thing with the given event, or with a clock if that is NULL.
 * One of the same group is best, since it ran at the same moments. */
static const struct series *find_base(const struct table *table, const struct fate *fates,
				      const struct series *series, const struct event_id *id)
{
	const struct series *found = NULL;

	array_each(other, &table->series) {
		bool fits = id ? event_is(other->event, id->type, id->config) &&
					    same_modes(series->event, other->event)
			       : metrics_is_clock(other->event);

		if (fits && fates[other->event_index].status == COUNT_OK &&
		    same_text(series->cgroup, other->cgroup) &&
		    same_text(series->pmu, other->pmu) &&
		    (!found || other->event->leader == series->event->leader))
			found = other;
	}
	return found;
}

static void choose(const struct table *table, const struct fate *fates, struct series *series)
{
	const struct event *event = series->event;

	if (metrics_is_clock(event)) {
		series->metric = &utilization;
		return;
	}
	for (const struct ratio *ratio = ratios; ratio < ratios + COUNT_OF(ratios); ratio++) {
		if (event_is(event, ratio->of.type, ratio->of.config) &&
		    (series->base = find_base(table, fates, series, &ratio->to))) {
			series->metric = &ratio->metric;
			return;
		}
	}
	if (event->parts.items[0].reach != PART_UNCORE && !event->unit)
		series->base = find_base(table, fates, series, NULL);
	if (series->base && event_is(event, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES))
		series->metric = &frequency;
	else if (same_text(event->unit, "Joules"))
		series->metric = &power;
	else
		series->metric = series->base ? &cpu_rate : &rate;
}

void metrics_choose(struct table *table, const struct fate *fates)
{
	array_each(series, &table->series)
		if (series->event->parts.count && !series->event->snapshot &&
		    fates[series->event_index].status == COUNT_OK)
			choose(table, fates, series);
}

/* Counts that were left unscaled cover different times, so a ratio of them would be wrong. */
static double whole_value(const struct row *row)
{
	if (row->status == COUNT_OK && row->series->unscaled && !row->series->pmu &&
	    tally_has_gaps(&row->tally))
		return row->value * 100 / tally_coverage(&row->tally);
	return row->value;
}

void metrics_compute(struct table *table)
{
	array_each(each, &table->rows) {
		struct row *row = *each;
		const struct series *series = row->series;
		double base = series->base ? whole_value(row + (series->base - series))
					   : table->elapsed_ns;

		row->metric = series->metric && base > 0
				      ? whole_value(row) / base * series->metric->factor
				      : NAN;
	}
}
