/* Weights and their sums. They are whole billionths in 128 bits, so that a sum of periods or of
 * decimal numbers is exact, and the same in whatever order its parts were added. */
#pragma once
#include "base/buf.h"
#include "base/num.h"

/* Aligned as a dict's values are. */
typedef unsigned __int128 weight_t __attribute__((aligned(8)));

#define WEIGHT_ONE UINT64_C(1000000000)

/* So many samples of so much weight. */
struct amount {
	uint64_t samples;
	weight_t period;
};

static inline void amount_add(struct amount *sum, struct amount part)
{
	sum->samples += part.samples;
	sum->period += part.period;
}

/* For a sum of everything, which guards all smaller sums. False if it has overflowed. */
static inline bool amount_add_checked(struct amount *sum, struct amount part)
{
	amount_add(sum, part);
	return sum->samples >= part.samples && sum->period >= part.period;
}

bool weight_parse_any(struct str text, weight_t *out);

/* A number that is not negative: whole, 0x, or with a point or an exponent. */
static inline bool weight_parse(struct str text, weight_t *out)
{
	uint64_t whole;

	if (!num_parse_u64(text, &whole))
		return weight_parse_any(text, out);
	*out = (weight_t)whole * WEIGHT_ONE;
	return true;
}

/* A whole number, which a spreadsheet may have written as 12.0. */
bool weight_parse_count(struct str text, uint64_t *out);

static inline double weight_as_real(weight_t weight)
{
	return (weight >> 63 ? (double)weight : (double)(int64_t)weight) / WEIGHT_ONE;
}

/* 0 if whole is. */
static inline double weight_percent(weight_t part, weight_t whole)
{
	return part && whole ? 100 * weight_as_real(part) / weight_as_real(whole) : 0;
}

/* Whether part is at least percent of whole. A part exactly on the line is. */
bool weight_reaches(weight_t part, weight_t whole, double percent);
/* Whether the stream's type int can hold it. */
bool weight_is_int(weight_t weight);
void weight_write(struct buf *out, weight_t weight);
/* Six decimals, and more where that would leave under three digits: only 0 is written as 0. */
void weight_write_real(struct buf *out, double value);
