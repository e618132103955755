/* Byte strings to values of one size: the table behind interning, memoising and grouping.
 * Keys are copied. Values start zeroed, stay in place, and are kept in the order of their arrival.
 * Nothing is removed singly: an owner that must bound its memory frees or sifts the whole. */
#pragma once
#include <stdint.h>

#include "base/arena.h"
#include "base/array.h"

struct dict {
	size_t value_size; /* set it in a zeroed dict before first use; 0 makes a set */
	ARRAY(void *) values;
	struct dict_slot *slots;
	size_t slot_count;
	struct arena arena;
};

enum { DICT_MANY = 32 };

#define DICT_OF(type) ((struct dict){ .value_size = sizeof(type) })

/* Declares value as a pointer to each value in turn. */
#define dict_each(type, value, dict)                                                      \
	for (typeof(type) *(value), **each_at = (typeof(type) **)(dict)->values.items;    \
	     each_at && (void **)each_at < (dict)->values.items + (dict)->values.count && \
	     ((value) = *each_at);                                                        \
	     each_at++)

/* NULL when the key is not there. */
void *dict_find(const struct dict *dict, struct str key);
/* Finds or adds. added may be NULL. */
void *dict_put(struct dict *dict, struct str key, bool *added) __attribute__((returns_nonnull));
/* As dict_put for each of up to DICT_MANY keys, but with their cache misses overlapped. */
void dict_put_many(struct dict *dict, const struct str *keys, size_t count, void **values);
/* The dict's own copy of a value's key, with a NUL after it. */
struct str dict_key(const struct dict *dict, const void *value);
/* A value's place in dict->values. */
uint32_t dict_index(const void *value);
/* Keeps the entries for which keeps is true. They move, and get new indexes. */
void dict_sift(struct dict *dict, bool (*keeps)(void *value));
size_t dict_memory(const struct dict *dict);
/* Leaves the dict empty and ready for use. */
void dict_free(struct dict *dict);
