#include "base/num.h"

#include "unit.h"

#define REFUSED UINT64_C(77)

TEST(numbers_are_taken_whole_or_refused)
{
	static const struct {
		bool (*parse)(struct str, uint64_t *);
		const char *text;
		uint64_t value;
	} cases[] = {
		{ num_parse_u64, "0", 0 },
		{ num_parse_u64, "18446744073709551615", UINT64_MAX },
		{ num_parse_u64, "18446744073709551616", REFUSED },
		{ num_parse_u64, "", REFUSED },
		{ num_parse_u64, "-1", REFUSED },
		{ num_parse_u64, "1 ", REFUSED },
		{ num_parse_hex, "0xffffFFFF81000000", 0xffffffff81000000 },
		{ num_parse_hex, "4010e1", 0x4010e1 },
		{ num_parse_hex, "0x", REFUSED },
		{ num_parse_hex, "0x10000000000000000", REFUSED },
		{ num_parse_hex, "0xg", REFUSED },
		{ num_parse_integer, "0x10", 16 },
		{ num_parse_integer, "010", 10 },
		{ num_parse_seconds, "4021.000250113", 4021000250113 },
		{ num_parse_seconds, ".5", 500000000 },
		{ num_parse_seconds, ".", REFUSED },
		{ num_parse_seconds, "1,5", REFUSED },
		{ num_parse_seconds, "18446744074", REFUSED },
		{ num_parse_duration, "2", 2000000000 },
		{ num_parse_duration, "1.5ms", 1500000 },
		{ num_parse_duration, "2m", 120000000000 },
		{ num_parse_duration, "ms", REFUSED },
		{ num_parse_duration, "9999999h", REFUSED },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		uint64_t value = REFUSED;

		assert_int_equal(cases[i].parse(str_of(cases[i].text), &value),
				 cases[i].value != REFUSED);
		assert_int_equal(value, cases[i].value);
	}
}

TEST(signed_and_real_numbers_keep_to_their_ranges)
{
	int64_t whole = 0;
	double real = 0;

	assert_true(num_parse_i64(STR("-9223372036854775808"), &whole) && whole == INT64_MIN);
	assert_false(num_parse_i64(STR("9223372036854775808"), &whole));
	assert_true(num_parse_real(STR("-2.5e2"), &real) && real == -250);
	assert_false(num_parse_real(STR("1e999"), &real));
	assert_false(num_parse_real(STR("nan"), &real));
	assert_false(num_parse_real(STR("0x10"), &real));
}

RUN_TESTS(cmocka_unit_test(numbers_are_taken_whole_or_refused),
	  cmocka_unit_test(signed_and_real_numbers_keep_to_their_ranges))
