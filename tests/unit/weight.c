#include "hist/weight.h"

#include "unit.h"

TEST(a_weight_keeps_all_its_digits)
{
	static const char *const cases[][2] = {
		{ "0", "0" },
		{ "18446744073709551615", "18446744073709551615" },
		{ "20000000000000000001", "20000000000000000001" },
		{ "12345678901234567.000000001", "12345678901234567.000000001" },
		{ "1.50", "1.5" },
		{ ".5", "0.5" },
		{ "7.", "7" },
		{ "+2.5e3", "2500" },
		{ "0.1234567896", "0.12345679" },
		{ "0x10", "16" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		SCOPED(buf_free) struct buf out = { 0 };
		weight_t weight = 0;

		assert_true(weight_parse(str_of(cases[i][0]), &weight));
		weight_write(&out, weight);
		assert_string_equal(buf_text(&out), cases[i][1]);
	}
}

TEST(what_is_no_weight_is_refused)
{
	static const char *const cases[] = { "", ".", "-1", "1,5", "1.2.3", "nan", "1e40", "5 ms" };
	weight_t weight;

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_false(weight_parse(str_of(cases[i]), &weight));
}

TEST(only_zero_is_written_as_zero)
{
	static const struct {
		double value;
		const char *text;
	} cases[] = {
		{ 0, "0.000000" },	     { 100, "100.000000" },
		{ -2.5, "-2.500000" },	     { 99.9999999, "100.000000" },
		{ 1.234e-7, "0.000000123" }, { 2e12, "2000000000000.000000" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		SCOPED(buf_free) struct buf out = { 0 };

		weight_write_real(&out, cases[i].value);
		assert_string_equal(buf_text(&out), cases[i].text);
	}
}

TEST(a_share_on_the_line_reaches_it)
{
	for (uint64_t part = 1; part <= 1000; part++) {
		assert_true(weight_reaches(part, 1000, (double)part / 10));
		assert_false(weight_reaches(part - 1, 1000, (double)part / 10));
	}
}

RUN_TESTS(cmocka_unit_test(a_weight_keeps_all_its_digits),
	  cmocka_unit_test(what_is_no_weight_is_refused),
	  cmocka_unit_test(only_zero_is_written_as_zero),
	  cmocka_unit_test(a_share_on_the_line_reaches_it))
