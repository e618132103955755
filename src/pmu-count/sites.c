#include "pmu-count/sites.h"

#include <limits.h>

#include "base/dict.h"
#include "proc/topology.h"

static int compare_ids(const void *a, const void *b)
{
	return COMPARE(*(const pid_t *)a, *(const pid_t *)b);
}

static bool follows_threads(const struct options *options)
{
	return options->target.kind == TARGET_TASKS || options->aggregation == PER_THREAD;
}

/* Sorted; a thread that both -p and -t name is there twice. */
static void list_threads(const struct target *target, struct tasks *threads)
{
	SCOPED(tasks_free) struct tasks everyone = { 0 };

	if (target->kind == TARGET_CPUS)
		tasks_list_processes(&everyone);
	array_each(pid, target->kind == TARGET_CPUS ? &everyone : &target->pids)
		tasks_list_threads(threads, *pid);
	array_each(tid, &target->tids)
		array_push(threads, *tid);
	array_sort(threads, compare_ids);
}

static void add_uncore_cpus(struct sites *sites, const struct options *options)
{
	struct cpuset cpus = { 0 };

	array_each(event, &options->events.list)
		array_each(part, &event->parts)
			if (part->reach == PART_UNCORE)
				cpuset_each(cpu, &part->cpus)
					cpuset_add(&cpus, cpu);
	cpuset_each(cpu, &cpus)
		array_push(sites, (struct site){ -1, cpu, .uncore_only = true });
}

void sites_list(struct sites *sites, const struct options *options, pid_t command)
{
	SCOPED(tasks_free) struct tasks threads = { 0 };

	sites->count = 0;
	if (follows_threads(options)) {
		list_threads(&options->target, &threads);
	} else if (options->target.kind == TARGET_COMMAND) {
		array_push(&threads, command);
	} else {
		cpuset_each(cpu, &options->target.cpus)
			array_push(sites, (struct site){ -1, cpu });
		return;
	}
	array_each(tid, &threads)
		if (tid == threads.items || *tid != tid[-1])
			array_push(sites, (struct site){ *tid, -1 });
	add_uncore_cpus(sites, options);
}

size_t sites_count_newcomers(const struct sites *sites, const struct options *options)
{
	SCOPED(tasks_free) struct tasks threads = { 0 };
	size_t newcomers = 0, at = 0;

	if (follows_threads(options))
		list_threads(&options->target, &threads);
	array_each(tid, &threads) {
		while (at < sites->count && sites->items[at].tid < *tid)
			at++;
		newcomers += at == sites->count || sites->items[at].tid != *tid;
	}
	return newcomers;
}

static struct scope locate(const struct site *site, enum aggregation aggregation)
{
	if (aggregation == PER_CPU || aggregation == PER_THREAD)
		return (struct scope){ .key = { aggregation == PER_CPU ? site->cpu : site->tid } };
	struct cpu_place place = topology_place("/sys", site->cpu);

	if (aggregation == PER_NODE)
		return (struct scope){ .key = { place.node } };
	return (struct scope){ .key = { place.socket, aggregation == PER_SOCKET ? 0 : place.die,
					aggregation == PER_CORE ? place.core : 0 } };
}

/* Only where a socket has several dies does a core's name need its die. */
static bool has_several_dies(const struct table *table)
{
	for (size_t i = 1; i < table->scopes.count; i++)
		for (size_t j = 1; j < i; j++)
			if (table->scopes.items[i].key[0] == table->scopes.items[j].key[0] &&
			    table->scopes.items[i].key[1] != table->scopes.items[j].key[1])
				return true;
	return false;
}

static char *name_scope(const int key[3], enum aggregation aggregation, bool with_die)
{
	SCOPED(buf_free) struct buf comm = { 0 };

	switch (aggregation) {
	case PER_CPU:
		return xasprintf("CPU%d", key[0]);
	case PER_CORE:
		return with_die ? xasprintf("S%d-D%d-C%d", key[0], key[1], key[2])
				: xasprintf("S%d-C%d", key[0], key[2]);
	case PER_DIE:
		return xasprintf("S%d-D%d", key[0], key[1]);
	case PER_SOCKET:
		return xasprintf("S%d", key[0]);
	case PER_NODE:
		return xasprintf("N%d", key[0]);
	default:
		return xasprintf("%s-%d",
				 tasks_read_comm(key[0], &comm) ? buf_text(&comm) : "[gone]",
				 key[0]);
	}
}

static struct str key_of(const struct scope *scope)
{
	return (struct str){ (const char *)scope->key, sizeof scope->key };
}

void sites_assign_scopes(struct sites *sites, const struct options *options, struct table *table)
{
	SCOPED(dict_free) struct dict known = { 0 };
	bool may_add = !table->grid;

	if (may_add)
		array_push(&table->scopes, (struct scope){ xstrdup("all"), { INT_MAX } });
	array_each(scope, &table->scopes)
		dict_put(&known, key_of(scope), NULL);
	array_each(site, sites) {
		if (options->aggregation == PER_TARGET || site->uncore_only)
			continue;
		struct scope scope = locate(site, options->aggregation);
		bool added;

		site->scope = dict_index(dict_put(&known, key_of(&scope), &added));
		if (added && may_add)
			array_push(&table->scopes, scope);
		if (site->scope >= table->scopes.count)
			site->scope = SIZE_MAX;
	}
	bool with_die = options->aggregation == PER_CORE && has_several_dies(table);

	array_each(scope, &table->scopes)
		if (!scope->name)
			scope->name = name_scope(scope->key, options->aggregation, with_die);
}

bool sites_cpu_is_online(int cpu)
{
	struct cpuset online;
	struct err unknown;

	return cpu < 0 || !topology_online("/sys", &online, &unknown) || cpuset_has(&online, cpu);
}
