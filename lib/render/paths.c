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

static int compare_stacks(const void *left, const void *right)
{
	const struct profile_stack *a = left, *b = right;

	if (a->event != b->event)
		return COMPARE(dict_index(a->event), dict_index(b->event));
	for (uint32_t i = 0, count = MIN(a->count, b->count); i < count; i++)
		if (a->frames[i] != b->frames[i] && a->frames[i]->rank != b->frames[i]->rank)
			return COMPARE(a->frames[i]->rank, b->frames[i]->rank);
	return COMPARE(a->count, b->count);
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
	struct paths paths = { 0 };
	size_t kept = 0;

	rank_frames(profile, flags & PATHS_BY_FILE ? compare_with_files : compare_names);
	dict_each(struct profile_stack, stack, &profile->stacks) {
		if (flags & PATHS_REVERSED)
			reverse(stack);
		array_push(&paths, *stack);
	}
	array_sort(&paths, compare_stacks);
	array_each(path, &paths) {
		if (!kept || compare_stacks(&paths.items[kept - 1], path)) {
			paths.items[kept++] = *path;
			continue;
		}
		paths.items[kept - 1].samples += path->samples;
		paths.items[kept - 1].weight += path->weight;
		paths.items[kept - 1].base_weight += path->base_weight;
	}
	paths.count = kept;
	return paths;
}
