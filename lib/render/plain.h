/* Finds the bytes that a format has to look at, 16 at a time: most text has none. */
#pragma once
#include "base/scan.h"
#include "base/str.h"

/* How many bytes at the start of text are printable ASCII, and neither of the two given. */
static inline size_t plain_length(struct str text, char one, char other)
{
	size_t at = 0;

	for (; at + sizeof(scan_lane) <= text.len; at += sizeof(scan_lane)) {
		scan_lane bytes;
		uint64_t halves[2];

		memcpy(&bytes, text.ptr + at, sizeof bytes);
		bytes = (bytes < ' ') | (bytes > '~') | (bytes == (signed char)one) |
			(bytes == (signed char)other);
		memcpy(halves, &bytes, sizeof halves);
		if (halves[0] | halves[1])
			break;
	}
	while (at < text.len && text.ptr[at] >= ' ' && text.ptr[at] <= '~' && text.ptr[at] != one &&
	       text.ptr[at] != other)
		at++;
	return at;
}
