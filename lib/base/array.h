/* Arrays that grow. A zeroed ARRAY(type) is empty; pushing may move the items. */
#pragma once
#include <stdlib.h>

#include "base/mem.h"

#define ARRAY(type)                     \
	struct {                        \
		typeof(type) *items;    \
		size_t count, capacity; \
	}

/* Appends an item, which may be a compound literal but must not depend on the array. */
#define array_push(array, ...)                                                                  \
	do {                                                                                    \
		typeof(array) pushed_to = (array);                                              \
		if (pushed_to->count == pushed_to->capacity) {                                  \
			pushed_to->capacity = pushed_to->capacity * 2 + 4;                      \
			pushed_to->items = xreallocarray(pushed_to->items, pushed_to->capacity, \
							 sizeof *pushed_to->items);             \
		}                                                                               \
		pushed_to->items[pushed_to->count] = (__VA_ARGS__);                             \
		pushed_to->count++;                                                             \
	} while (0)

#define array_last(array) (&(array)->items[(array)->count - 1])

/* Declares item as a pointer to each element in turn. */
#define array_each(item, array)                                \
	for (typeof(*(array)->items) *(item) = (array)->items; \
	     (item) && (item) < (array)->items + (array)->count; (item)++)

#define array_sort(array, compare)                                                              \
	do {                                                                                    \
		if ((array)->count > 1)                                                         \
			qsort((array)->items, (array)->count, sizeof *(array)->items, compare); \
	} while (0)

#define array_free(array) (free((array)->items), *(array) = (typeof(*(array))){ 0 })

/* -1, 0 or 1, for comparators. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
