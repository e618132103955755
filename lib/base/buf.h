/* Bytes that grow at the end. A zeroed buf is empty; adding may move the data. */
#pragma once
#include <stdint.h>

#include "base/err.h"
#include "base/str.h"

struct buf {
	char *data;
	size_t len, capacity;
};

void buf_grow(struct buf *buf, size_t room);
void buf_free(struct buf *buf);

/* Where the next room bytes can be written; the caller then adds to len. */
static inline char *buf_reserve(struct buf *buf, size_t room)
{
	if (__builtin_expect(buf->capacity - buf->len <= room, 0))
		buf_grow(buf, room);
	return buf->data + buf->len;
}

/* The other way to say how much of the reserved room has been written. */
static inline void buf_end_at(struct buf *buf, const char *end)
{
	buf->len = (size_t)(end - buf->data);
}

static inline void buf_add(struct buf *buf, struct str s)
{
	if (s.len) {
		memcpy(buf_reserve(buf, s.len), s.ptr, s.len);
		buf->len += s.len;
	}
}

static inline void buf_add_text(struct buf *buf, const char *text)
{
	buf_add(buf, str_of(text));
}

static inline void buf_add_char(struct buf *buf, char c)
{
	*buf_reserve(buf, 1) = c;
	buf->len++;
}

static inline struct str buf_str(const struct buf *buf)
{
	return (struct str){ buf->data ?: "", buf->len };
}

/* The contents with a NUL after them, valid until the next change. */
static inline char *buf_text(struct buf *buf)
{
	*buf_reserve(buf, 1) = '\0';
	return buf->data;
}

void buf_add_repeated(struct buf *buf, char c, size_t count);
void buf_printf(struct buf *buf, const char *format, ...) PRINTF_LIKE(2);

/* Numbers as the stream spells them, without printf's cost per record. */
void buf_add_u64(struct buf *buf, uint64_t value);
void buf_add_i64(struct buf *buf, int64_t value);
void buf_add_hex(struct buf *buf, uint64_t value); /* 0x1f */
void buf_add_hex_bytes(struct buf *buf, struct str bytes); /* 1f00 */
void buf_add_seconds(struct buf *buf, uint64_t time_ns); /* 4021.000250113 */
