#include "texts.h"

#include <stdlib.h>

#include "base/mem.h"

enum { FIRST_SLOTS = 32, LARGE_TABLE = 1 << 15 };

/* Fourfold while it is small: every slot that is left behind has cost a share of a page fault. */
static void grow(struct texts *table)
{
	struct texts old = *table;

	table->slot_count = old.slot_count * (old.slot_count < LARGE_TABLE ? 4 : 2) ?: FIRST_SLOTS;
	table->slots = xcalloc(table->slot_count, sizeof *table->slots);
	for (size_t i = 0; i < old.slot_count; i++)
		if (old.slots[i].ptr)
			*texts_probe(table, old.slots[i].key) = old.slots[i];
	free(old.slots);
}

/* The spare bytes after one text are the start of the next. */
static const char *keep(struct arena *arena, struct str text)
{
	char *copy = memcpy(arena_alloc(arena, text.len + SCAN_WIDTH), text.ptr, text.len);

	arena->next -= SCAN_WIDTH;
	arena->room += SCAN_WIDTH;
	return copy;
}

const struct text *texts_put(struct texts *table, struct address_key key, struct str text,
			     uint32_t tag)
{
	if (table->count * 8 >= table->slot_count * 5)
		grow(table);
	struct text *slot = texts_probe(table, key);

	table->count += !slot->ptr;
	*slot = (struct text){ key, keep(&table->arena, text), (uint32_t)text.len, tag };
	return slot;
}

size_t texts_memory(const struct texts *table)
{
	return table->slot_count * sizeof *table->slots + table->arena.size;
}

void texts_free(struct texts *table)
{
	free(table->slots);
	arena_free(&table->arena);
	*table = (struct texts){ 0 };
}
