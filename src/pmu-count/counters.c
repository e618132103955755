#include "pmu-count/counters.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"

/* The kernel refuses a group whose reading would be larger than 16 KiB. */
enum { MOST_WORDS = 2048, GROUP_HEAD_WORDS = 3 };

static const struct event *event_of(const struct counters *counters, const struct counter *counter)
{
	return &counters->options->events.list.items[counter->event];
}

static void bind_site(struct counters *counters, struct table *table, size_t site)
{
	size_t scope = counters->sites.items[site].scope;

	array_each(counter, &counters->at[site])
		if (scope != SIZE_MAX && counters->fates[counter->event].status == COUNT_OK)
			counter->row =
				table_row(table, scope,
					  table_series_of(table, counter->event, counter->part));
}

/* A row exists where its event belongs, whether or not it could be opened there. */
static void mark_rows(const struct counters *counters, struct table *table, size_t index)
{
	const struct event *event = &counters->options->events.list.items[index];

	for (size_t part = 0; part < event->parts.count; part++) {
		const struct event_part *where = &event->parts.items[part];
		size_t series = table_series_of(table, index, part);
		bool anywhere = false;

		array_each(site, &counters->sites)
			if (event_part_covers(where, site->cpu) &&
			    (!site->uncore_only || where->reach == PART_UNCORE))
				anywhere = table_row(table, site->scope, series)->exists = true;
		if (!anywhere && event->parts.count == 1) {
			table_row(table, 0, series)->exists = true;
			notes_add(counters->notes, true,
				  "%s is not counted: its PMU is on none of these CPUs",
				  event->name);
		}
	}
	if (!event->parts.count)
		table_row(table, 0, table_series_of(table, index, 0))->exists = true;
}

void counters_bind(struct counters *counters, struct table *table)
{
	sites_assign_scopes(&counters->sites, counters->options, table);
	if (!table->grid) {
		table_lay_out(table, counters->options);
		for (size_t i = 0; i < counters->options->events.list.count; i++)
			mark_rows(counters, table, i);
		table_list_rows(table, counters->options);
	}
	for (size_t site = 0; site < counters->sites.count; site++)
		bind_site(counters, table, site);
}

static void take(struct counter *counter, struct reading now)
{
	counter->delta = (struct reading){ now.count - counter->last.count,
					   now.enabled_ns - counter->last.enabled_ns,
					   now.running_ns - counter->last.running_ns };
	counter->last = now;
}

/* A pinned event that has lost its place on the PMU reads as the end of a file. */
static bool read_words(struct counter *counter, uint64_t words[MOST_WORDS])
{
	counter->evicted = read(counter->fd, words, MOST_WORDS * sizeof *words) <= 0;
	return !counter->evicted;
}

static void read_group(struct site_counters *site, struct counter *leader)
{
	uint64_t words[MOST_WORDS];
	bool good = read_words(leader, words);
	size_t next = 0;

	for (struct counter *each = leader; each < site->items + site->count; each++) {
		if (&site->items[each->leader] != leader)
			continue;
		each->evicted = !good;
		/* A CPU that goes offline takes its groups apart. */
		if (good && next < words[0])
			take(each, (struct reading){ words[GROUP_HEAD_WORDS + next++], words[1],
						     words[2] });
		else if (good)
			each->read_by_leader = false;
	}
}

static void read_site(struct site_counters *site)
{
	uint64_t words[MOST_WORDS];

	array_each(counter, site) {
		if (counter->members)
			read_group(site, counter);
		else if (!counter->read_by_leader && read_words(counter, words))
			take(counter, (struct reading){ words[0], words[1], words[2] });
	}
}

static void enable_site(struct site_counters *site)
{
	for (size_t i = 0; i < site->count; i++)
		if (site->items[i].leader == i && !site->items[i].on_exec)
			ioctl(site->items[i].fd, PERF_EVENT_IOC_ENABLE, 0);
}

void counters_enable(struct counters *counters)
{
	for (size_t site = 0; site < counters->sites.count; site++)
		enable_site(&counters->at[site]);
	/* Enabling takes far longer than reading. Counting from a first reading makes every CPU's
	 * first interval as long as the others. */
	for (size_t site = 0; site < counters->sites.count; site++)
		if (counters->sites.items[site].tid < 0)
			read_site(&counters->at[site]);
}

static bool is_core_type(const struct counters *counters, const struct counter *counter)
{
	const struct event *event = event_of(counters, counter);

	return event->parts.count > 1 && event->parts.items[0].reach == PART_CORE_TYPE;
}

static struct reading pool_core_types(const struct site_counters *site, size_t event)
{
	struct reading all_types = { 0 };

	array_each(counter, site)
		if (counter->event == event)
			tally_pool(&all_types, counter->delta);
	return all_types;
}

static void add_to_rows(const struct counters *counters, size_t index)
{
	const struct site_counters *site = &counters->at[index];
	bool is_cpu = counters->sites.items[index].tid < 0;

	array_each(counter, site) {
		struct row *row = counter->row;
		struct reading delta = counter->delta;

		if (!row)
			continue;
		/* Once its task has ended, such an event reads as one that was never enabled. */
		if (counter->evicted || (counter->on_exec && !counter->last.enabled_ns &&
					 event_of(counters, counter)->parts.items[0].attr.pinned)) {
			row->evicted = true;
			continue;
		}
		if (event_of(counters, counter)->snapshot)
			delta = (struct reading){ counter->last.count, delta.enabled_ns,
						  delta.enabled_ns };
		if (!is_cpu && is_core_type(counters, counter))
			tally_add_share(&row->tally, delta, pool_core_types(site, counter->event));
		else
			tally_add(&row->tally, delta);
		row->fed = true;
		row->cpus += is_cpu && (counter == site->items || counter[-1].row != row);
	}
}

/* The counters of a CPU that goes offline stop for good, even if it comes back. */
static bool has_stopped(const struct counters *counters, size_t index, double elapsed_ns)
{
	uint64_t words[MOST_WORDS];

	array_each(counter, &counters->at[index]) {
		/* A cgroup's time stands still whenever it does not run. */
		if (counters->fates[counter->event].cgroup_fd >= 0 || counter->evicted ||
		    event_of(counters, counter)->parts.items[0].reach == PART_UNCORE)
			continue;
		return (double)counter->delta.enabled_ns + NS_PER_MS < elapsed_ns &&
		       read_words(counter, words) && words[1] == counter->last.enabled_ns;
	}
	return counters->at[index].count && !sites_cpu_is_online(counters->sites.items[index].cpu);
}

static void follow_hotplug(struct counters *counters, struct table *table, size_t site)
{
	int cpu = counters->sites.items[site].cpu;

	if (has_stopped(counters, site, table->elapsed_ns)) {
		notes_add(counters->notes, true, "CPU %d went offline, and was not counted %s", cpu,
			  counters->options->interval_ns ? "until an interval began with it online"
							 : "from then on");
		counters_close(&counters->at[site]);
		counters->at[site].offline = true;
	}
	if (counters->at[site].offline && counters_reattach(counters, site)) {
		bind_site(counters, table, site);
		enable_site(&counters->at[site]);
	}
}

static void explain_idle_counter(const struct counters *counters, const struct row *row)
{
	const struct events *events = &counters->options->events.list;
	const struct event *event = row->series->event;

	if (!events_in_group(events, row->series->event_index))
		notes_add(
			counters->notes, false,
			"an event that is not counted had no turn on the PMU; count fewer events, or for longer");
	else
		notes_add(
			counters->notes, true,
			"the group of %s had no turn on the PMU: it has more members than there are free "
			"counters (the NMI watchdog takes one), or the time was too short; split the group",
			events->items[event->leader].name);
}

static void settle(const struct counters *counters, struct row *row)
{
	enum count_status fate = counters->fates[row->series->event_index].status;

	if (row->evicted)
		notes_add(counters->notes, true,
			  "%s is pinned, and the PMU had no counter left for it; pin fewer events",
			  row->series->name);
	if (fate != COUNT_OK || !row->fed || row->evicted) {
		row_set_missing(row, fate != COUNT_OK ? fate : COUNT_NOT_COUNTED);
		return;
	}
	row_settle(row);
	if (row->status == COUNT_NOT_COUNTED)
		explain_idle_counter(counters, row);
}

void counters_read(struct counters *counters, struct table *table)
{
	for (size_t site = 0; site < counters->sites.count; site++)
		read_site(&counters->at[site]);
	array_each(row, &table->rows)
		**row = (struct row){ (*row)->scope, (*row)->series, true,
				      .spread = (*row)->spread };
	for (size_t site = 0; site < counters->sites.count; site++) {
		add_to_rows(counters, site);
		if (counters->sites.items[site].tid < 0 && !counters->sites.items[site].uncore_only)
			follow_hotplug(counters, table, site);
	}
	array_each(row, &table->rows)
		settle(counters, *row);
}
