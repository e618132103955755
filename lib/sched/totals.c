#include "sched/totals.h"

#include <sys/param.h>

/* Delays are cut to their first digits, so that memory does not follow the number of runs. */
enum { DISTINCT_BELOW = 10000, FEWEST_COMPACTED = 4096 };

static uint64_t first_digits(uint64_t value)
{
	uint64_t scale = 1;

	for (; value >= DISTINCT_BELOW; value /= 10)
		scale *= 10;
	return value * scale;
}

static int by_value(const void *a, const void *b)
{
	return COMPARE(((const struct totals_bin *)a)->value_ns,
		       ((const struct totals_bin *)b)->value_ns);
}

static void compact(struct totals_thread *thread)
{
	struct totals_bin *bins = thread->delays.items;
	size_t kept = 0;

	array_sort(&thread->delays, by_value);
	array_each(bin, &thread->delays) {
		if (kept && bins[kept - 1].value_ns == bin->value_ns)
			bins[kept - 1].count += bin->count;
		else
			bins[kept++] = *bin;
	}
	thread->delays.count = kept;
	thread->compact_at = 4 * kept;
}

static bool add_time(struct totals_sum *sum, uint64_t time_ns)
{
	if (time_ns == HISTORY_UNKNOWN)
		return true;
	sum->least_ns = sum->count++ ? MIN(sum->least_ns, time_ns) : time_ns;
	sum->most_ns = MAX(sum->most_ns, time_ns);
	sum->sum_ns += time_ns;
	return sum->sum_ns >= time_ns && sum->sum_ns != HISTORY_UNKNOWN;
}

bool totals_add(struct totals *totals, const struct history_run *run)
{
	struct totals_thread *thread = idmap_get(&totals->alive, history_key(run->tid, run->cpu));

	if (!thread) {
		thread = xcalloc(1, sizeof *thread);
		thread->tid = run->tid;
		idmap_put(&totals->alive, history_key(run->tid, run->cpu), thread);
		array_push(&totals->threads, thread);
	}
	thread->pid = run->pid;
	thread->comm.len = 0;
	buf_add(&thread->comm, run->comm);
	thread->runs++;
	thread->migrations += run->migrations;
	if (!add_time(&thread->run, run->run_ns) || !add_time(&thread->wait, run->wait_ns) ||
	    !add_time(&thread->delay, run->delay_ns) ||
	    !add_time(&thread->pre_migration, run->pre_migration_ns))
		return false;
	if (run->delay_ns == HISTORY_UNKNOWN)
		return true;
	array_push(&thread->delays, (struct totals_bin){ first_digits(run->delay_ns), 1 });
	if (thread->delays.count >= MAX(thread->compact_at, FEWEST_COMPACTED))
		compact(thread);
	return true;
}

void totals_retire(struct totals *totals, const struct history_run *run)
{
	idmap_remove(&totals->alive, history_key(run->tid, run->cpu));
}

void totals_retire_all(struct totals *totals)
{
	idmap_free(&totals->alive);
}

static int by_run_time(const void *a, const void *b)
{
	const struct totals_thread *left = *(struct totals_thread *const *)a;
	const struct totals_thread *right = *(struct totals_thread *const *)b;

	return COMPARE(right->run.sum_ns, left->run.sum_ns)	   ?:
	       COMPARE(left->tid, right->tid) ?:
	       str_compare(buf_str(&left->comm), buf_str(&right->comm));
}

void totals_finish(struct totals *totals)
{
	array_each(thread, &totals->threads)
		compact(*thread);
	array_sort(&totals->threads, by_run_time);
}

uint64_t totals_delay_percentile(const struct totals_thread *thread, unsigned percent)
{
	uint64_t seen = 0;

	array_each(bin, &thread->delays)
		if ((seen += bin->count) * 100 >= thread->delay.count * percent)
			return bin->value_ns;
	return HISTORY_UNKNOWN;
}

void totals_free(struct totals *totals)
{
	array_each(thread, &totals->threads) {
		buf_free(&(*thread)->comm);
		array_free(&(*thread)->delays);
		free(*thread);
	}
	array_free(&totals->threads);
	idmap_free(&totals->alive);
}
