#include "csv/cell.h"

#include "unit.h"

TEST(a_cell_is_quoted_only_where_a_reader_needs_it)
{
	static const char *const cases[][3] = {
		{ "plain text", ",", "plain text" },
		{ "", ",", "" },
		{ "a,b", ",", "\"a,b\"" },
		{ "a,b", ";", "a,b" },
		{ "say \"hi\"", ",", "\"say \"\"hi\"\"\"" },
		{ "two\nlines", ",", "\"two\nlines\"" },
		{ "a\r", ",", "\"a\r\"" },
		{ " padded", ",", "\" padded\"" },
		{ "a:b", "::", "a:b" },
		{ "a::b", "::", "\"a::b\"" },
		{ "a:", "::", "\"a:\"" },
		{ "a-", "->", "a-" },
		{ "=1+1", ",", "'=1+1" },
		{ "'a", ",", "''a" },
		{ "@a,b", ",", "\"'@a,b\"" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		SCOPED(buf_free) struct buf out = { 0 };

		cell_write(&out, str_of(cases[i][0]), str_of(cases[i][1]), true);
		assert_string_equal(buf_text(&out), cases[i][2]);
	}
}

TEST(only_a_guard_is_taken_off)
{
	assert_str(cell_unguard(STR("'-1")), "-1");
	assert_str(cell_unguard(STR("''a")), "'a");
	assert_str(cell_unguard(STR("'tis")), "'tis");
	assert_str(cell_unguard(STR("'")), "'");
}

RUN_TESTS(cmocka_unit_test(a_cell_is_quoted_only_where_a_reader_needs_it),
	  cmocka_unit_test(only_a_guard_is_taken_off))
