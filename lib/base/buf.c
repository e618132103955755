#include "base/buf.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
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

static void add_digits(struct buf *buf, uint64_t value, size_t count)
{
	char *at = buf_reserve(buf, count) + count;

	buf->len += count;
	for (; count >= 2; count -= 2, value /= 100) {
		unsigned pair = (unsigned)(value % 100);

		*--at = (char)('0' + pair % 10);
		*--at = (char)('0' + pair / 10);
	}
	if (count)
		*--at = (char)('0' + value);
}

void buf_add_u64(struct buf *buf, uint64_t value)
{
	size_t count = 1;

	for (uint64_t bound = 10; count < 20 && value >= bound; bound *= 10)
		count++;
	add_digits(buf, value, count);
}

void buf_add_i64(struct buf *buf, int64_t value)
{
	if (value < 0)
		buf_add_char(buf, '-');
	buf_add_u64(buf, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

void buf_add_hex(struct buf *buf, uint64_t value)
{
	size_t length = 2 + (size_t)(67 - __builtin_clzll(value | 1)) / 4;
	char *start = buf_reserve(buf, length);

	start[0] = '0';
	start[1] = 'x';
	for (char *at = start + length; at > start + 2; value >>= 4)
		*--at = "0123456789abcdef"[value & 15];
	buf->len += length;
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

void buf_add_seconds(struct buf *buf, uint64_t time_ns)
{
	buf_add_u64(buf, time_ns / NS_PER_SECOND);
	buf_add_char(buf, '.');
	add_digits(buf, time_ns % NS_PER_SECOND, 9);
}
