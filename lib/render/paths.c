#include "render/paths.h"

#include <sys/param.h>

static int compare_names(const void *left, const void *right)
{
	const struct profile_frame *const *a = left, *const *b = right;

	return str_compare((*a)->name, (*b)->name);
}

static int compare_with_files(const void *left, const void *right)
{
	const struct profile_frame *const *a = left, *const *b = right;

	return compare_names(a, b)			      ?:
		       str_compare((*a)->parts.dso, (*b)->parts.dso) ?:
		       str_compare((*a)->label, (*b)->label)	     ?:
								       COMPARE((*a)->parts.flags, (*b)->parts.flags);
}

static void rank_frames(struct profile *profile, int (*compare)(const void *, const void *))
{
	ARRAY(struct profile_frame *) frames = { 0 };
	uint32_t rank = 0;

	dict_each(struct profile_frame, frame, &profile->frames)
		array_push(&frames, frame);
	array_sort(&frames, compare);
	array_each(frame, &frames) {
		rank += frame > frames.items && compare(frame - 1, frame);
		(*frame)->rank = rank;
	}
	array_free(&frames);
}

/* A stack among others in order. Its steps are its event, its frames, and its end. */
struct entry {
	struct profile_stack *stack;
	uint32_t shared; /* steps, with the entry before it */
};

static uint32_t step_at(const struct profile_stack *stack, uint32_t index)
{
	return !index		      ? dict_index(stack->event)
	       : index > stack->count ? 0
				      : stack->frames[index - 1]->rank + 1;
}

/* Both share as much with the last entry that was taken. The later learns what it shares with the
 * earlier. */
static bool comes_first(struct entry *a, struct entry *b)
{
	uint32_t at = a->shared, last = MIN(a->stack->count, b->stack->count) + 1;

	while (at <= last &&
	       ((at && at < last && a->stack->frames[at - 1] == b->stack->frames[at - 1]) ||
		step_at(a->stack, at) == step_at(b->stack, at)))
		at++;
	bool is_first = at > last || step_at(a->stack, at) < step_at(b->stack, at);

	(is_first ? b : a)->shared = at;
	return is_first;
}

/* A merge sort that never compares a step twice: neighbours differ only in their last few frames,
 * and qsort would walk through all the others each time. */
static void sort_entries(struct entry *entries, size_t count, struct entry *spare)
{
	if (count < 2)
		return;
	struct entry *left = spare, *right = entries + count / 2, *out = entries;

	sort_entries(entries, count / 2, spare);
	sort_entries(right, count - count / 2, spare);
	memcpy(left, entries, count / 2 * sizeof *entries);
	while (out < right) {
		bool takes_left = right == entries + count ||
				  (left->shared == right->shared ? comes_first(left, right)
								 : left->shared > right->shared);

		*out++ = takes_left ? *left++ : *right++;
	}
}

static void reverse(struct profile_stack *stack)
{
	for (uint32_t i = 0; i < stack->count / 2; i++) {
		struct profile_frame *outer = stack->frames[i];

		stack->frames[i] = stack->frames[stack->count - 1 - i];
		stack->frames[stack->count - 1 - i] = outer;
	}
}

struct paths paths_sort(struct profile *profile, unsigned flags)
{
	size_t count = profile->stacks.values.count;
	AUTO_FREE struct entry *entries = xcalloc(count + count / 2, sizeof *entries);
	struct paths paths = { 0 };

	rank_frames(profile, flags & PATHS_BY_FILE ? compare_with_files : compare_names);
	dict_each(struct profile_stack, stack, &profile->stacks) {
		if (flags & PATHS_REVERSED)
			reverse(stack);
		entries[dict_index(stack)].stack = stack;
	}
	sort_entries(entries, count, entries + count);
	for (const struct entry *entry = entries; entry < entries + count; entry++) {
		if (!paths.count || entry->shared < entry->stack->count + 2) {
			array_push(&paths, *entry->stack);
			continue;
		}
		array_last(&paths)->samples += entry->stack->samples;
		array_last(&paths)->weight += entry->stack->weight;
		array_last(&paths)->base_weight += entry->stack->base_weight;
	}
	return paths;
}
