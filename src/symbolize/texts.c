#include "texts.h"

const struct text *texts_put(struct texts *table, uint64_t key, struct str bytes, uint32_t tag)
{
	struct text *text = arena_alloc(&table->arena, sizeof *text + bytes.len + SCAN_WIDTH);

	/* The spare bytes after one text are the start of the next. */
	table->arena.next -= SCAN_WIDTH;
	table->arena.room += SCAN_WIDTH;
	*text = (struct text){ (uint32_t)bytes.len, tag };
	memcpy(text->bytes, bytes.ptr, bytes.len);
	idmap_put(&table->by_key, key, text);
	return text;
}

size_t texts_memory(const struct texts *table)
{
	return table->by_key.slot_count * sizeof *table->by_key.slots + table->arena.size;
}

void texts_free(struct texts *table)
{
	idmap_free(&table->by_key);
	arena_free(&table->arena);
}
