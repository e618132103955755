/* Finds a byte in 64 at a time. Only the step from compare results to bits differs by machine. */
#pragma once
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#else
#error "pmupipe runs on x86-64 and arm64"
#endif

/* A scan reads this many bytes, so a buffer needs as many spare ones after its data. */
enum { SCAN_WIDTH = 64 };

typedef signed char scan_lane __attribute__((vector_size(16)));

static inline scan_lane scan_compare(const char *at, char wanted)
{
	scan_lane bytes;

	memcpy(&bytes, at, sizeof bytes);
	return bytes == (signed char)wanted;
}

/* Bit i is set where block[i] is the wanted byte. */
static inline uint64_t scan_block(const char *block, char wanted)
{
	scan_lane a = scan_compare(block, wanted), b = scan_compare(block + 16, wanted),
		  c = scan_compare(block + 32, wanted), d = scan_compare(block + 48, wanted);
#if defined(__x86_64__)
	return (uint64_t)_mm_movemask_epi8((__m128i)a) |
	       (uint64_t)_mm_movemask_epi8((__m128i)b) << 16 |
	       (uint64_t)_mm_movemask_epi8((__m128i)c) << 32 |
	       (uint64_t)_mm_movemask_epi8((__m128i)d) << 48;
#else
	const uint8x16_t bit = { 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128 };
	uint8x16_t sums = vpaddq_u8(vpaddq_u8((uint8x16_t)a & bit, (uint8x16_t)b & bit),
				    vpaddq_u8((uint8x16_t)c & bit, (uint8x16_t)d & bit));

	return vgetq_lane_u64((uint64x2_t)vpaddq_u8(sums, sums), 0);
#endif
}

/* Whether every byte of the block is ASCII, and above this one. */
static inline bool scan_all_above(const char *block, char floor)
{
	scan_lane a, b, c, d;
	uint64_t halves[2];

	memcpy(&a, block, sizeof a);
	memcpy(&b, block + 16, sizeof b);
	memcpy(&c, block + 32, sizeof c);
	memcpy(&d, block + 48, sizeof d);
	a = (a > (signed char)floor) & (b > (signed char)floor) & (c > (signed char)floor) &
	    (d > (signed char)floor);
	memcpy(halves, &a, sizeof halves);
	return (halves[0] & halves[1]) == UINT64_MAX;
}
