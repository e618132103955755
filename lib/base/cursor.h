/* A bounds-checked walk through binary input in this machine's byte order, at any alignment.
 * Reading past the end gives zeros and sets overrun, so that a decoder checks once, at its end. */
#pragma once
#include <stdint.h>

#include "base/str.h"

struct cursor {
	const char *at;
	size_t left;
	bool overrun;
};

static inline struct cursor cursor_over(struct str bytes)
{
	return (struct cursor){ bytes.ptr, bytes.len, false };
}

/* Absent on overrun. */
static inline struct str cursor_bytes(struct cursor *cursor, uint64_t size)
{
	if (size > cursor->left) {
		*cursor = (struct cursor){ cursor->at, 0, true };
		return (struct str){ 0 };
	}
	struct str bytes = { cursor->at, size };

	if (size) {
		cursor->at += size;
		cursor->left -= size;
	}
	return bytes;
}

static inline struct str cursor_array(struct cursor *cursor, uint64_t count, size_t item_size)
{
	uint64_t size;

	return cursor_bytes(cursor,
			    __builtin_mul_overflow(count, item_size, &size) ? UINT64_MAX : size);
}

/* Fills all size bytes of *out. */
static inline void cursor_read(struct cursor *cursor, void *out, size_t size)
{
	struct str bytes = cursor_bytes(cursor, size);

	if (bytes.ptr)
		memcpy(out, bytes.ptr, size);
	else
		memset(out, 0, size);
}

#define CURSOR_GETTER(name, type)                          \
	static inline type name(struct cursor *cursor)     \
	{                                                  \
		type value;                                \
		cursor_read(cursor, &value, sizeof value); \
		return value;                              \
	}

CURSOR_GETTER(cursor_u8, uint8_t)
CURSOR_GETTER(cursor_u16, uint16_t)
CURSOR_GETTER(cursor_u32, uint32_t)
CURSOR_GETTER(cursor_u64, uint64_t)

/* The text in a NUL-padded field of size bytes. */
static inline struct str cursor_text(struct cursor *cursor, uint64_t size)
{
	struct str field = cursor_bytes(cursor, size);

	return (struct str){ field.ptr, field.len ? strnlen(field.ptr, field.len) : 0 };
}
