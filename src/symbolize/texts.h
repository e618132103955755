/* Texts by address, for the loop that every sample and frame goes through. The key is the
 * address as the input spells it, so that a hit parses nothing, calls nothing and reads one slot:
 * a third of the time that a dict takes. A zeroed table is empty. */
#pragma once
#include "base/arena.h"
#include "base/buf.h"
#include "base/scan.h"

struct address_key {
	uint64_t words[2]; /* up to 16 digits, padded with zeros */
};

struct text {
	struct address_key key;
	const char *ptr; /* NULL in a free slot; SCAN_WIDTH bytes can be read past its end */
	uint32_t len;
	uint32_t tag; /* the owner's */
};

struct texts {
	struct text *slots;
	size_t count, slot_count;
	struct arena arena;
};

/* The first count bytes, at most 16, of text that may be read that far. */
static inline struct address_key address_key_load(const char *text, size_t count)
{
	static const signed char masks[32] = { [0 ... 15] = -1 };
	struct address_key key;
	scan_lane bytes, mask;

	memcpy(&bytes, text, sizeof bytes);
	memcpy(&mask, masks + sizeof mask - count, sizeof mask);
	bytes &= mask;
	memcpy(&key, &bytes, sizeof key);
	return key;
}

static inline bool address_key_equal(struct address_key a, struct address_key b)
{
	return !((a.words[0] ^ b.words[0]) | (a.words[1] ^ b.words[1]));
}

/* False for what cannot be an address; the digits are not checked. field is a slice of a line. */
static inline bool address_key_of(struct str field, struct address_key *key)
{
	if (field.len - 3 >= sizeof *key || memcmp(field.ptr, "0x", 2) != 0)
		return false;
	*key = address_key_load(field.ptr + 2, field.len - 2);
	return true;
}

static inline size_t address_key_hash(struct address_key key)
{
	const uint64_t mixer = UINT64_C(0x9e3779b97f4a7c15);
	uint64_t hash = key.words[0] * mixer + key.words[1];

	return (hash ^ hash >> 29) * mixer >> 32;
}

/* Where a search for the key starts. The table must have slots. */
static inline const struct text *texts_home(const struct texts *table, struct address_key key)
{
	return &table->slots[address_key_hash(key) & (table->slot_count - 1)];
}

/* The key's slot, or the free one where it belongs. Likewise. */
static inline struct text *texts_probe(const struct texts *table, struct address_key key)
{
	for (size_t at = address_key_hash(key);; at++) {
		struct text *slot = &table->slots[at & (table->slot_count - 1)];

		if (address_key_equal(slot->key, key) || !slot->ptr)
			return slot;
	}
}

/* NULL if there is none. A result lives until the table changes, its bytes until it is freed. */
static inline const struct text *texts_find(const struct texts *table, struct address_key key)
{
	const struct text *slot = table->count ? texts_probe(table, key) : NULL;

	return slot && slot->ptr ? slot : NULL;
}

const struct text *texts_put(struct texts *table, struct address_key key, struct str text,
			     uint32_t tag);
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
	copy_in_blocks(buf_reserve(out, text->len + SCAN_WIDTH), text->ptr, text->len);
	out->len += text->len;
}
