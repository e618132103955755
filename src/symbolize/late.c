#include "late.h"

static struct late_batch *newest(const struct late *late, uint64_t pid)
{
	struct late_batch *batch = idmap_get(&late->by_pid, pid);

	while (batch && batch->next)
		batch = batch->next;
	return batch;
}

struct late_batch *late_open_batch(struct late *late, uint64_t pid)
{
	struct late_batch *last = newest(late, pid);

	if (last && !last->end_line)
		return last;
	struct late_batch *batch = xcalloc(1, sizeof *batch);

	if (last)
		last->next = batch;
	else
		idmap_put(&late->by_pid, pid, batch);
	return batch;
}

void late_end_batch(struct late *late, uint64_t pid, uint64_t line_number)
{
	struct late_batch *last = newest(late, pid);

	if (last && !last->end_line)
		last->end_line = line_number;
}

bool late_is_complete(const struct late *late, uint64_t pid)
{
	const struct late_batch *batch = idmap_get(&late->by_pid, pid);

	return batch && batch->end_line;
}

static struct late_batch *pop(struct late *late, uint64_t pid)
{
	struct late_batch *batch = idmap_remove(&late->by_pid, pid);

	if (batch && batch->next)
		idmap_put(&late->by_pid, pid, batch->next);
	return batch;
}

static int compare_times(const void *left, const void *right)
{
	const struct late_function *a = left, *b = right;

	return COMPARE(a->given.since_ns, b->given.since_ns)
		       ?: COMPARE(a->line_number, b->line_number);
}

struct late_batch *late_take(struct late *late, uint64_t pid)
{
	struct late_batch *batch = pop(late, pid);

	if (batch)
		array_sort(&batch->functions, compare_times);
	return batch;
}

void late_forget(struct late *late, uint64_t pid, uint64_t line_number, uint64_t seen_line)
{
	const struct late_batch *batch = idmap_get(&late->by_pid, pid);

	if (batch && (batch->end_line ? batch->end_line <= line_number : seen_line < line_number))
		late_batch_free(pop(late, pid));
}

void late_batch_free(struct late_batch *batch)
{
	if (!batch)
		return;
	array_free(&batch->functions);
	arena_free(&batch->texts);
	free(batch);
}

void late_free(struct late *late)
{
	idmap_each(slot, &late->by_pid) {
		for (struct late_batch *batch = slot->value, *next; batch; batch = next) {
			next = batch->next;
			late_batch_free(batch);
		}
	}
	idmap_free(&late->by_pid);
}
