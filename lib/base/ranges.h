/* Address ranges that never overlap, where a newcomer replaces what it covers, as mmap does.
 * The one model of an address space: for mappings, kernel symbols and JIT code alike.
 * A zeroed set is empty. Owners belong to the caller, and outlive the set. */
#pragma once
#include <stddef.h>
#include <stdint.h>

struct range {
	uint64_t start, end; /* end is excluded */
	uint64_t offset; /* of start within the owner; it advances when the front is cut off */
	void *owner;
};

struct ranges {
	struct range *slots;
	size_t count, capacity;
	size_t gap; /* the unused slots lie before the range of this index */
};

/* An empty range is ignored. Returns how many older ranges it cut or replaced. */
size_t ranges_insert(struct ranges *set, struct range range);
void ranges_remove(struct ranges *set, uint64_t start, uint64_t end);
/* Results are valid until the set changes. ranges_find gives NULL between ranges. */
const struct range *ranges_find(const struct ranges *set, uint64_t address);

/* The index of the first range that ends after address; count if there is none. */
size_t ranges_index_from(const struct ranges *set, uint64_t address);
struct ranges ranges_copy(const struct ranges *set);
/* Leaves the set empty. */
void ranges_free(struct ranges *set);

static inline const struct range *ranges_at(const struct ranges *set, size_t index)
{
	return &set->slots[index + (set->capacity - set->count) * (index >= set->gap)];
}

enum { RANGES_HINT_BITS = 13 };

/* Where earlier searches ended. A wrong hint only costs a search, so any number of sets can share
 * these, and nothing need be done when a set changes. */
struct ranges_hints {
	uint32_t indexes[1 << RANGES_HINT_BITS];
};

/* neighbourhood is any number that the addresses of one range tend to share. */
static inline uint32_t *ranges_hint(struct ranges_hints *hints, uint64_t neighbourhood)
{
	return &hints->indexes[(neighbourhood ^ neighbourhood >> RANGES_HINT_BITS) %
			       (1 << RANGES_HINT_BITS)];
}

const struct range *ranges_find_and_hint(const struct ranges *set, uint64_t address,
					 uint32_t *hint);

/* As ranges_find, for the loops that every sample goes through. */
static inline const struct range *ranges_find_hinted(const struct ranges *set, uint64_t address,
						     uint32_t *hint)
{
	if (*hint < set->count) {
		const struct range *range = ranges_at(set, *hint);

		if (address - range->start < range->end - range->start)
			return range;
	}
	return ranges_find_and_hint(set, address, hint);
}
