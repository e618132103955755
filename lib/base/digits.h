/* Numbers as the stream spells them, for writers that reserve room for a whole line at once.
 * Each function writes at at, may scribble on up to DIGITS_ROOM bytes, and returns the new end.
 *
 * Digits are spread over the bytes of a word, the first lowest, and stored together: a loop over
 * them would mispredict its own length. */
#pragma once
#include <stdint.h>
#include <string.h>

#include "base/clock.h"
#include "base/str.h"

enum { DIGITS_ROOM = 32, DIGITS_EIGHT = 100000000 };

#define DIGITS_EACH(byte) (UINT64_C(0x0101010101010101) * (byte))

/* Halves the number three times, in all lanes at once; the factors divide by 100 and by 10. */
static inline uint64_t digits_spread(uint64_t below_1e8)
{
	uint64_t fours = below_1e8 / 10000 | below_1e8 % 10000 << 32;
	uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
	uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
	uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);

	return tens | (twos - tens * 10) << 8;
}

static inline char *digits_store(char *at, uint64_t word, size_t length)
{
	memcpy(at, &word, sizeof word);
	return at + length;
}

static inline char *digits_put_eight(char *at, uint64_t below_1e8)
{
	return digits_store(at, digits_spread(below_1e8) | DIGITS_EACH('0'), 8);
}

static inline char *digits_put_unpadded(char *at, uint64_t below_1e8)
{
	uint64_t digits = digits_spread(below_1e8);
	/* Lengths seldom change from line to line, and a predicted one does not wait for digits. */
	size_t length = below_1e8 < 10000     ? (below_1e8 < 100 ? 1 + (below_1e8 >= 10)
								 : 3 + (below_1e8 >= 1000))
			: below_1e8 < 1000000 ? 5 + (below_1e8 >= 100000)
					      : 7 + (below_1e8 >= 10000000);

	return digits_store(at, (digits | DIGITS_EACH('0')) >> 8 * (8 - length), length);
}

static inline char *digits_put_u64(char *at, uint64_t value)
{
	if (value < DIGITS_EIGHT)
		return digits_put_unpadded(at, value);
	uint64_t upper = value / DIGITS_EIGHT;

	if (upper >= DIGITS_EIGHT)
		at = digits_put_eight(digits_put_unpadded(at, upper / DIGITS_EIGHT),
				      upper % DIGITS_EIGHT);
	else
		at = digits_put_unpadded(at, upper);
	return digits_put_eight(at, value % DIGITS_EIGHT);
}

static inline char *digits_put_seconds(char *at, uint64_t time_ns)
{
	uint64_t fraction = time_ns % NS_PER_SECOND;

	at = digits_put_u64(at, time_ns / NS_PER_SECOND);
	*at++ = '.';
	*at++ = (char)('0' + fraction / DIGITS_EIGHT);
	return digits_put_eight(at, fraction % DIGITS_EIGHT);
}

static inline char *digits_put_hex(char *at, uint64_t value)
{
	typedef int8_t bytes __attribute__((vector_size(16)));
	typedef uint64_t halves __attribute__((vector_size(16)));
	size_t zeros = (size_t)__builtin_clzll(value | 1) / 4;
	uint64_t pairs = __builtin_bswap64(value << 4 * zeros);
	halves spread = { (uint32_t)pairs, pairs >> 32 };

	spread = (spread | spread << 16) & UINT64_C(0x0000ffff0000ffff);
	spread = (spread | spread << 8) & UINT64_C(0x00ff00ff00ff00ff);
	bytes digits = (bytes)((spread >> 4 | spread << 8) & DIGITS_EACH(15));

	digits += '0' + ((bytes)(digits > 9) & ('a' - '0' - 10));
	at[0] = '0';
	at[1] = 'x';
	memcpy(at + 2, &digits, sizeof digits);
	return at + 2 + sizeof digits - zeros;
}

typedef uint8_t digits_lane __attribute__((vector_size(16)));

/* Sixteen values below 16 as one number, the first highest. */
static inline uint64_t digits_gather_hex(digits_lane values)
{
	typedef uint16_t pairs __attribute__((vector_size(16)));
	typedef uint8_t bytes __attribute__((vector_size(8)));

	return __builtin_bswap64((uint64_t) __builtin_convertvector(
		((pairs)values << 4 | (pairs)values >> 8) & 0xff, bytes));
}

/* The other way, for a field of a line: 18 bytes are read, whatever its length. False for anything
 * but 0x and up to 16 digits. */
static inline bool digits_get_hex(struct str field, uint64_t *value)
{
	digits_lane text;

	if (field.len - 3 >= sizeof text || memcmp(field.ptr, "0x", 2) != 0)
		return false;
	memcpy(&text, field.ptr + 2, sizeof text);
	digits_lane is_letter = (digits_lane)((digits_lane)((text | 0x20) - 'a') < 6);
	digits_lane is_digit = (digits_lane)((digits_lane)(text - '0') < 10);
	size_t unused = 4 * (sizeof text + 2 - field.len);

	*value = digits_gather_hex((text + (is_letter & 9)) & 15) >> unused;
	return !(digits_gather_hex(~(is_letter | is_digit) & 15) >> unused);
}
