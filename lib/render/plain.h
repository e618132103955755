/* Finds the bytes that a format has to look at, 16 at a time: most text has none. */
#pragma once
#include "base/buf.h"
#include "base/scan.h"

static inline bool plain_byte(char byte, char one, char other)
{
	return byte >= ' ' && byte <= '~' && byte != '\\' && byte != one && byte != other;
}

static inline bool plain_lane(const char *at, char one, char other, bool with_tabs)
{
	scan_lane bytes;
	uint64_t halves[2];

	memcpy(&bytes, at, sizeof bytes);
	scan_lane low = with_tabs ? (bytes < ' ') & (bytes != '\t') : bytes < ' ';

	bytes = low | (bytes > '~') | (bytes == '\\') | (bytes == (signed char)one) |
		(bytes == (signed char)other);
	memcpy(halves, &bytes, sizeof halves);
	return !(halves[0] | halves[1]);
}

/* How many bytes at the start of text are printable ASCII, other than a backslash or special. */
static inline size_t plain_length(struct str text, char special)
{
	size_t at = 0;

	while (at + sizeof(scan_lane) <= text.len && plain_lane(text.ptr + at, special, 0, false))
		at += sizeof(scan_lane);
	while (at < text.len && plain_byte(text.ptr[at], special, 0))
		at++;
	return at;
}

/* True only if a record has nothing but such bytes and its TABs. One look at the line is far
 * cheaper than one at each short field. */
static inline bool plain_record(struct str line, char one, char other)
{
	if (line.len < sizeof(scan_lane))
		return false;
	size_t last = line.len - sizeof(scan_lane);

	for (size_t at = 0; at < last; at += sizeof(scan_lane))
		if (!plain_lane(line.ptr + at, one, other, true))
			return false;
	return plain_lane(line.ptr + last, one, other, true);
}

/* buf_add with no call, for text that has SCAN_WIDTH readable bytes after it, as fields do. */
static inline void plain_copy(struct buf *out, struct str text)
{
	enum { STEP = SCAN_WIDTH / 2 };
	char *into = buf_reserve(out, text.len + STEP);

	if (text.len <= STEP)
		memcpy(into, text.ptr, STEP);
	else
		memcpy(into, text.ptr, text.len);
	out->len += text.len;
}
