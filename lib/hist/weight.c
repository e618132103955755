#include "hist/weight.h"

#include <math.h>

enum { WEIGHT_DECIMALS = 9, MOST_WHOLE_DIGITS = 29 };

#define TEN_TO_19 UINT64_C(10000000000000000000)

/* Digits with at most one point, exactly. */
static bool parse_decimal(struct str text, weight_t *out)
{
	struct str whole = { 0 }, fraction = text;
	weight_t value = 0;

	str_split(&fraction, '.', &whole);
	if (!(whole.len + fraction.len) || whole.len > MOST_WHOLE_DIGITS ||
	    fraction.len > WEIGHT_DECIMALS)
		return false;
	for (size_t i = 0; i < whole.len + WEIGHT_DECIMALS; i++) {
		int digit = i < whole.len		   ? whole.ptr[i] - '0'
			    : i - whole.len < fraction.len ? fraction.ptr[i - whole.len] - '0'
							   : 0;

		if (digit < 0 || digit > 9)
			return false;
		value = value * 10 + (unsigned)digit;
	}
	*out = value;
	return true;
}

bool weight_parse_any(struct str text, weight_t *out)
{
	uint64_t whole;
	double real;

	if (parse_decimal(text, out))
		return true;
	if (num_parse_integer(text, &whole))
		*out = (weight_t)whole * WEIGHT_ONE;
	else if (num_parse_real(text, &real) && real >= 0 && real < 1e29)
		*out = (weight_t)((long double)real * WEIGHT_ONE + 0.5L);
	else
		return false;
	return true;
}

bool weight_reaches(weight_t part, weight_t whole, double percent)
{
	/* Neither 0.7 nor 7 of 1000 is exact in binary. */
	return weight_percent(part, whole) >= percent * (1 - 1e-14);
}

/* A 128-bit division is a library call, and most weights can do without. */
static weight_t whole_part(weight_t weight)
{
	return weight >> 64 ? weight / WEIGHT_ONE : (uint64_t)weight / WEIGHT_ONE;
}

bool weight_is_int(weight_t weight)
{
	weight_t whole = whole_part(weight);

	return whole <= INT64_MAX && whole * WEIGHT_ONE == weight;
}

bool weight_parse_count(struct str text, uint64_t *out)
{
	weight_t weight;

	if (!weight_parse(text, &weight) || !weight_is_int(weight))
		return false;
	*out = (uint64_t)whole_part(weight);
	return true;
}

static void add_digits(struct buf *out, uint64_t value, size_t count)
{
	char *digits = buf_reserve(out, count);

	out->len += count;
	for (; count--; value /= 10)
		digits[count] = (char)('0' + value % 10);
}

void weight_write(struct buf *out, weight_t weight)
{
	weight_t whole = whole_part(weight);
	uint64_t fraction = (uint64_t)(weight - whole * WEIGHT_ONE);

	if (whole >> 64) {
		buf_add_u64(out, (uint64_t)(whole / TEN_TO_19));
		add_digits(out, (uint64_t)(whole % TEN_TO_19), 19);
	} else {
		buf_add_u64(out, (uint64_t)whole);
	}
	if (!fraction)
		return;
	buf_add_char(out, '.');
	add_digits(out, fraction, WEIGHT_DECIMALS);
	while (out->data[out->len - 1] == '0')
		out->len--;
}

void weight_write_real(struct buf *out, double value)
{
	double scaled = fabs(value) * 1e6;
	size_t decimals = 6;

	if (value == 0) {
		buf_add(out, STR("0.000000"));
		return;
	}
	if (scaled >= 1e18) {
		buf_printf(out, "%.6f", value);
		return;
	}
	for (; scaled < 100; decimals++)
		scaled *= 10;
	uint64_t digits = (uint64_t)(scaled + 0.5);

	if (value < 0)
		buf_add_char(out, '-');
	buf_add_u64(out, digits / 1000000);
	buf_add_char(out, '.');
	add_digits(out, digits % 1000000, decimals);
}
