/* Numbers out of text. Each parser takes the whole slice or fails, refuses overflow, ignores the
 * locale, and leaves *out alone on failure. */
#pragma once
#include <stdint.h>

#include "base/str.h"

static inline bool num_parse_u64(struct str s, uint64_t *out)
{
	uint64_t value = 0;

	for (size_t i = 0; i < s.len; i++) {
		unsigned digit = (unsigned char)s.ptr[i] - (unsigned)'0';

		if (digit > 9 || (i >= 19 && value > (UINT64_MAX - digit) / 10))
			return false;
		value = value * 10 + digit;
	}
	if (s.len)
		*out = value;
	return s.len;
}

/* For figures that only describe a result, where a refusal would be out of proportion. */
static inline void num_add_saturating(uint64_t *sum, uint64_t part)
{
	if (__builtin_add_overflow(*sum, part, sum))
		*sum = UINT64_MAX;
}

/* What is said where a result would not fit. */
#define NUM_SUM_TOO_LARGE "the sum is too large to hold"

bool num_parse_i64(struct str s, int64_t *out);
/* Hexadecimal digits, with or without 0x. */
bool num_parse_hex(struct str s, uint64_t *out);
/* Decimal, or hexadecimal after 0x. */
bool num_parse_integer(struct str s, uint64_t *out);
/* "4021.000250113", "2" or ".5", exactly, as nanoseconds. */
bool num_parse_seconds(struct str s, uint64_t *out_ns);
/* Seconds, or a number with one of ns, us, ms, s, m or h. */
bool num_parse_duration(struct str s, uint64_t *out_ns);
/* A finite decimal number, with or without an exponent. */
bool num_parse_real(struct str s, double *out);
