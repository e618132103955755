/* A sorted array with a gap at the last change: programs map upwards or downwards in long runs,
 * so that 50,000 mappings cost no more each than 50 do. */
#include "base/ranges.h"

#include <stdlib.h>
#include <string.h>

#include "base/mem.h"

const struct range *ranges_at(const struct ranges *set, size_t index)
{
	return &set->slots[index < set->gap ? index : index + set->capacity - set->count];
}

size_t ranges_index_from(const struct ranges *set, uint64_t address)
{
	size_t low = 0, high = set->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (ranges_at(set, middle)->end > address)
			high = middle;
		else
			low = middle + 1;
	}
	return low;
}

const struct range *ranges_find(const struct ranges *set, uint64_t address)
{
	size_t index = ranges_index_from(set, address);

	if (index == set->count || ranges_at(set, index)->start > address)
		return NULL;
	return ranges_at(set, index);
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
