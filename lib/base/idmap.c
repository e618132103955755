#include "base/idmap.h"

#include <stdlib.h>

#include "base/mem.h"

static void grow(struct idmap *map)
{
	struct idmap grown = { .slot_count = map->slot_count * 2 ?: 8, .count = map->count };

	grown.slots = xcalloc(grown.slot_count, sizeof *grown.slots);
	idmap_each(slot, map)
		*idmap_probe(&grown, slot->id) = *slot;
	free(map->slots);
	*map = grown;
}

void *idmap_put(struct idmap *map, uint64_t id, void *value)
{
	if (map->count * 2 >= map->slot_count)
		grow(map);
	struct idmap_slot *slot = idmap_probe(map, id);
	void *old = slot->value;

	*slot = (struct idmap_slot){ id, value };
	map->count += !old;
	return old;
}

void *idmap_remove(struct idmap *map, uint64_t id)
{
	void *old = idmap_get(map, id);

	if (!old)
		return NULL;
	size_t mask = map->slot_count - 1, hole = (size_t)(idmap_probe(map, id) - map->slots);

	/* Pull back each later entry that a probe could no longer reach past the hole. */
	for (size_t at = (hole + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
		if (((at - idmap_home(map, map->slots[at].id)) & mask) >= ((at - hole) & mask)) {
			map->slots[hole] = map->slots[at];
			hole = at;
		}
	}
	map->slots[hole].value = NULL;
	map->count--;
	return old;
}

struct idmap_slot *idmap_next(const struct idmap *map, struct idmap_slot *previous)
{
	for (size_t at = previous ? (size_t)(previous - map->slots) + 1 : 0; at < map->slot_count;
	     at++)
		if (map->slots[at].value)
			return &map->slots[at];
	return NULL;
}

void idmap_free(struct idmap *map)
{
	free(map->slots);
	*map = (struct idmap){ 0 };
}
