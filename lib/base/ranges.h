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
const struct range *ranges_at(const struct ranges *set, size_t index);
/* The index of the first range that ends after address; count if there is none. */
size_t ranges_index_from(const struct ranges *set, uint64_t address);
struct ranges ranges_copy(const struct ranges *set);
/* Leaves the set empty. */
void ranges_free(struct ranges *set);
