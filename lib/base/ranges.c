/* A sorted array with a gap at the last change: programs map upwards or downwards in long runs,
 * so that 50,000 mappings cost no more each than 50 do. */
#include "base/ranges.h"

#include <stdlib.h>
#include <string.h>

#include "base/mem.h"

/* The halving takes no branch, which would be guessed wrong every other time. */
size_t ranges_index_from(const struct ranges *set, uint64_t address)
{
	if (!set->count)
		return 0;
	bool is_before_gap =
		set->gap == set->count || (set->gap && set->slots[set->gap - 1].end > address);
	size_t first = is_before_gap ? 0 : set->gap;
	size_t count = is_before_gap ? set->gap : set->count - set->gap;
	const struct range *start = ranges_at(set, first), *at = start;

	for (; count > 1; count -= count / 2)
		at += (at[count / 2 - 1].end <= address) * (count / 2);
	return first + (size_t)(at - start) + (at->end <= address);
}

const struct range *ranges_find_and_hint(const struct ranges *set, uint64_t address, uint32_t *hint)
{
	size_t index = ranges_index_from(set, address);

	if (index == set->count || ranges_at(set, index)->start > address)
		return NULL;
	*hint = (uint32_t)index;
	return ranges_at(set, index);
}

const struct range *ranges_find(const struct ranges *set, uint64_t address)
{
	uint32_t hint;

	return ranges_find_and_hint(set, address, &hint);
}

static void move_gap(struct ranges *set, size_t index)
{
	size_t width = set->capacity - set->count;

	if (index < set->gap)
		memmove(set->slots + index + width, set->slots + index,
			(set->gap - index) * sizeof *set->slots);
	else if (index > set->gap)
		memmove(set->slots + set->gap, set->slots + set->gap + width,
			(index - set->gap) * sizeof *set->slots);
	set->gap = index;
}

/* Clears [start, end) and leaves the gap there, with room for one range. */
static size_t clear(struct ranges *set, uint64_t start, uint64_t end)
{
	size_t cleared = 0;
	struct range tail = { 0 };

	if (set->count + 2 > set->capacity) {
		move_gap(set, set->count);
		set->capacity = set->capacity * 2 + 8;
		set->slots = xreallocarray(set->slots, set->capacity, sizeof *set->slots);
	}
	move_gap(set, ranges_index_from(set, start));
	while (set->gap < set->count && ranges_at(set, set->gap)->start < end) {
		struct range old = *ranges_at(set, set->gap);

		cleared++;
		if (old.end > end)
			tail = (struct range){ end, old.end, old.offset + end - old.start,
					       old.owner };
		if (old.start < start)
			set->slots[set->gap++] =
				(struct range){ old.start, start, old.offset, old.owner };
		else
			set->count--;
	}
	if (tail.end) {
		set->count++;
		set->slots[set->gap + set->capacity - set->count] = tail;
	}
	return cleared;
}

size_t ranges_insert(struct ranges *set, struct range range)
{
	if (range.start >= range.end)
		return 0;
	size_t cleared = clear(set, range.start, range.end);

	set->slots[set->gap++] = range;
	set->count++;
	return cleared;
}

void ranges_remove(struct ranges *set, uint64_t start, uint64_t end)
{
	if (start < end)
		clear(set, start, end);
}

struct ranges ranges_copy(const struct ranges *set)
{
	struct ranges copy = { xcalloc(set->count, sizeof *set->slots), set->count, set->count };

	for (size_t i = 0; i < set->count; i++)
		copy.slots[i] = *ranges_at(set, i);
	return copy;
}

void ranges_free(struct ranges *set)
{
	free(set->slots);
	*set = (struct ranges){ 0 };
}
