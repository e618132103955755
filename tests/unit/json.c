#include "render/json.h"

#include "unit.h"

TEST(any_bytes_become_an_inert_string)
{
	static const char *const cases[][2] = {
		{ "", "\"\"" },
		{ "Map<int, long>::get", "\"Map<int, long>::get\"" },
		{ "longer than one lane \"a\\b\"", "\"longer than one lane \\\"a\\\\b\\\"\"" },
		{ "\t\n\r\033\177", "\"\\t\\n\\r\\u001b\\u007f\"" },
		{ "é日本😀", "\"é日本😀\"" },
		{ "\xc2\x9b\xe2\x80\xa8", "\"\\u009b\\u2028\"" },
		{ "\xff-\xe6\x97", "\"\\\\xff-\\\\xe6\\\\x97\"" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		SCOPED(buf_free) struct buf out = { 0 };

		json_add_string(&out, str_of(cases[i][0]));
		assert_string_equal(buf_text(&out), cases[i][1]);
	}
}

RUN_TESTS(cmocka_unit_test(any_bytes_become_an_inert_string))
