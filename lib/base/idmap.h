/* Integers (process ids, event ids, addresses) to pointers that the caller owns.
 * A zeroed idmap is empty. NULL cannot be stored: it means "not there". */
#pragma once
#include <stddef.h>
#include <stdint.h>

struct idmap_slot {
	uint64_t id;
	void *value;
};

struct idmap {
	struct idmap_slot *slots;
	size_t slot_count, count;
};

/* Declares slot as a pointer to each used slot in turn. The map must not change meanwhile. */
#define idmap_each(slot, map) \
	for (struct idmap_slot * (slot) = NULL; ((slot) = idmap_next(map, slot));)

static inline size_t idmap_home(const struct idmap *map, uint64_t id)
{
	return (id * UINT64_C(0x9e3779b97f4a7c15)) >> (__builtin_clzll(map->slot_count) + 1);
}

/* The id's slot, or the free one where it belongs. The map must have slots. */
static inline struct idmap_slot *idmap_probe(const struct idmap *map, uint64_t id)
{
	size_t at = idmap_home(map, id);

	while (map->slots[at].value && map->slots[at].id != id)
		at = (at + 1) & (map->slot_count - 1);
	return &map->slots[at];
}

static inline void *idmap_get(const struct idmap *map, uint64_t id)
{
	return map->count ? idmap_probe(map, id)->value : NULL;
}

/* Both return the value that was there, or NULL. */
void *idmap_put(struct idmap *map, uint64_t id, void *value);
void *idmap_remove(struct idmap *map, uint64_t id);
struct idmap_slot *idmap_next(const struct idmap *map, struct idmap_slot *previous);
/* Frees the table, not the values, and leaves the map empty. */
void idmap_free(struct idmap *map);
