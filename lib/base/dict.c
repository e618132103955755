#include "base/dict.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A table of no more slots stays in the cache with its values. */
enum { CACHED_SLOTS = 1 << 14 };

/* In memory: this head, the value, the key, a NUL. */
struct head {
	uint32_t index, key_len;
};

struct dict_slot {
	uint64_t hash;
	void *value;
};

static const struct head *head_of(const void *value)
{
	return (const struct head *)value - 1;
}

struct str dict_key(const struct dict *dict, const void *value)
{
	return (struct str){ (const char *)value + dict->value_size, head_of(value)->key_len };
}

uint32_t dict_index(const void *value)
{
	return head_of(value)->index;
}

/* The key's slot, or the free one where it belongs. */
static inline struct dict_slot *probe(const struct dict *dict, struct str key, uint64_t hash)
{
	for (size_t at = hash;; at++) {
		struct dict_slot *slot = &dict->slots[at & (dict->slot_count - 1)];

		if (!slot->value ||
		    (slot->hash == hash && str_equal(dict_key(dict, slot->value), key)))
			return slot;
	}
}

static void grow(struct dict *dict)
{
	size_t count = dict->slot_count * 2 ?: 16;
	struct dict_slot *slots = xcalloc(count, sizeof *slots);

	for (size_t i = 0; i < dict->slot_count; i++) {
		if (!dict->slots[i].value)
			continue;
		size_t at = dict->slots[i].hash;

		while (slots[at & (count - 1)].value)
			at++;
		slots[at & (count - 1)] = dict->slots[i];
	}
	free(dict->slots);
	dict->slots = slots;
	dict->slot_count = count;
}

static void *new_value(struct dict *dict, struct str key)
{
	struct head *head =
		arena_alloc(&dict->arena, sizeof *head + dict->value_size + key.len + 1);
	char *value = memset(head + 1, 0, dict->value_size);

	*head = (struct head){ (uint32_t)dict->values.count, (uint32_t)key.len };
	if (key.len)
		memcpy(value + dict->value_size, key.ptr, key.len);
	value[dict->value_size + key.len] = '\0';
	array_push(&dict->values, value);
	return value;
}

void *dict_find(const struct dict *dict, struct str key)
{
	return dict->slots ? probe(dict, key, XXH3_64bits(key.ptr, key.len))->value : NULL;
}

void *dict_put(struct dict *dict, struct str key, bool *added)
{
	if (dict->values.count * 2 >= dict->slot_count)
		grow(dict);
	uint64_t hash = XXH3_64bits(key.ptr, key.len);
	struct dict_slot *slot = probe(dict, key, hash);

	if (added)
		*added = !slot->value;
	if (!slot->value)
		*slot = (struct dict_slot){ hash, new_value(dict, key) };
	return slot->value;
}

static void prefetch_value(const struct dict *dict, struct str key, uint64_t hash)
{
	const struct dict_slot *slot = &dict->slots[hash & (dict->slot_count - 1)];

	for (size_t at = hash + 1; slot->value && slot->hash != hash; at++)
		slot = &dict->slots[at & (dict->slot_count - 1)];
	if (!slot->value)
		return;
	__builtin_prefetch(head_of(slot->value));
	__builtin_prefetch((const char *)slot->value + dict->value_size);
	__builtin_prefetch((const char *)slot->value + dict->value_size + key.len);
}

void dict_put_many(struct dict *dict, const struct str *keys, size_t count, void **values)
{
	uint64_t hashes[DICT_MANY];

	while ((dict->values.count + count) * 2 > dict->slot_count)
		grow(dict);
	for (size_t i = 0; i < count; i++) {
		hashes[i] = XXH3_64bits(keys[i].ptr, keys[i].len);
		__builtin_prefetch(&dict->slots[hashes[i] & (dict->slot_count - 1)]);
	}
	for (size_t i = 0; i < count && dict->slot_count > CACHED_SLOTS; i++)
		prefetch_value(dict, keys[i], hashes[i]);
	for (size_t i = 0; i < count; i++) {
		struct dict_slot *slot = probe(dict, keys[i], hashes[i]);

		if (!slot->value)
			*slot = (struct dict_slot){ hashes[i], new_value(dict, keys[i]) };
		values[i] = slot->value;
	}
}

void dict_sift(struct dict *dict, bool (*keeps)(void *value))
{
	struct dict kept = { dict->value_size };

	dict_each(void, value, dict)
		if (keeps(value))
			memcpy(dict_put(&kept, dict_key(dict, value), NULL), value,
			       dict->value_size);
	dict_free(dict);
	*dict = kept;
}

size_t dict_memory(const struct dict *dict)
{
	return dict->arena.size + dict->slot_count * sizeof *dict->slots +
	       dict->values.capacity * sizeof *dict->values.items;
}

void dict_free(struct dict *dict)
{
	array_free(&dict->values);
	free(dict->slots);
	arena_free(&dict->arena);
	*dict = (struct dict){ .value_size = dict->value_size };
}
