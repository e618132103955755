/* Texts by number, for the loop that every sample and frame goes through. A hit calls nothing and
 * reads one small slot: a third of the time that a dict takes. A zeroed table is empty. */
#pragma once
#include "base/arena.h"
#include "base/buf.h"
#include "base/idmap.h"
#include "base/scan.h"

struct text {
	uint32_t len;
	uint32_t tag; /* the owner's */
	char bytes[]; /* SCAN_WIDTH more can be read past their end */
};

struct texts {
	struct idmap by_key;
	struct arena arena;
};

/* NULL if there is none. A result lives until the table is freed. */
static inline const struct text *texts_find(const struct texts *table, uint64_t key)
{
	return idmap_get(&table->by_key, key);
}

const struct text *texts_put(struct texts *table, uint64_t key, struct str bytes, uint32_t tag);
size_t texts_memory(const struct texts *table);
void texts_free(struct texts *table);

/* Copies whole blocks, which takes no branch on the usual lengths. Both sides need SCAN_WIDTH
 * bytes to spare. Returns the end of the copy. */
static inline char *copy_in_blocks(char *to, const char *from, size_t len)
{
	size_t at = 0;

	do
		memcpy(to + at, from + at, SCAN_WIDTH);
	while ((at += SCAN_WIDTH) < len);
	return to + len;
}

static inline void text_append(struct buf *out, const struct text *text)
{
	copy_in_blocks(buf_reserve(out, text->len + SCAN_WIDTH), text->bytes, text->len);
	out->len += text->len;
}
