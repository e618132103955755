#include "base/buf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/digits.h"
#include "base/mem.h"

void buf_grow(struct buf *buf, size_t room)
{
	size_t needed = buf->len + room + 1, doubled = buf->capacity * 2 + 64;

	buf->capacity = needed > doubled ? needed : doubled;
	buf->data = xreallocarray(buf->data, buf->capacity, 1);
}

void buf_free(struct buf *buf)
{
	free(buf->data);
	*buf = (struct buf){ 0 };
}

void buf_add_repeated(struct buf *buf, char c, size_t count)
{
	memset(buf_reserve(buf, count), c, count);
	buf->len += count;
}

void buf_printf(struct buf *buf, const char *format, ...)
{
	for (size_t room = 64;;) {
		char *at = buf_reserve(buf, room);
		va_list args;

		va_start(args, format);
		int length = vsnprintf(at, room + 1, format, args);
		va_end(args);
		if (length < 0)
			return;
		if ((size_t)length <= room) {
			buf->len += (size_t)length;
			return;
		}
		room = (size_t)length;
	}
}

void buf_add_u64(struct buf *buf, uint64_t value)
{
	buf_end_at(buf, digits_put_u64(buf_reserve(buf, DIGITS_ROOM), value));
}

void buf_add_i64(struct buf *buf, int64_t value)
{
	if (value < 0)
		buf_add_char(buf, '-');
	buf_add_u64(buf, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void buf_add_hex(struct buf *buf, uint64_t value)
{
	buf_end_at(buf, digits_put_hex(buf_reserve(buf, DIGITS_ROOM), value));
}

void buf_add_seconds(struct buf *buf, uint64_t time_ns)
{
	buf_end_at(buf, digits_put_seconds(buf_reserve(buf, DIGITS_ROOM), time_ns));
}

void buf_add_hex_bytes(struct buf *buf, struct str bytes)
{
	char *restrict at = buf_reserve(buf, 2 * bytes.len);

	/* Arithmetic, not a table, so that the compiler can do 16 bytes at a time. */
#pragma omp simd
	for (size_t i = 0; i < bytes.len; i++) {
		unsigned char high = (unsigned char)bytes.ptr[i] >> 4, low = bytes.ptr[i] & 15;

		at[2 * i] = (char)(high + (high > 9 ? 'a' - 10 : '0'));
		at[2 * i + 1] = (char)(low + (low > 9 ? 'a' - 10 : '0'));
	}
	buf->len += 2 * bytes.len;
}
