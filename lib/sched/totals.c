#include "sched/totals.h"

#include <sys/param.h>

/* Delays are cut to their first digits, so that memory does not follow the number of runs. */
enum { DISTINCT_BELOW = 10000 };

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

static void count_delay(struct totals_thread *thread, uint64_t value_ns)
{
	uintptr_t count = (uintptr_t)idmap_get(&thread->delay_counts, value_ns);

	idmap_put(&thread->delay_counts, value_ns, (void *)(count + 1));
}

static void sort_delays(struct totals_thread *thread)
{
	idmap_each(slot, &thread->delay_counts)
		array_push(&thread->delays,
			   (struct totals_bin){ slot->id, (uintptr_t)slot->value });
	idmap_free(&thread->delay_counts);
	array_sort(&thread->delays, by_value);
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
	if (run->delay_ns != HISTORY_UNKNOWN)
		count_delay(thread, first_digits(run->delay_ns));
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
		sort_delays(*thread);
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
		idmap_free(&(*thread)->delay_counts);
		array_free(&(*thread)->delays);
		free(*thread);
	}
	array_free(&totals->threads);
	idmap_free(&totals->alive);
}
