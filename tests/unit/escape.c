#include "stream/escape.h"

#include "stream/frame.h"
#include "unit.h"

TEST(each_value_has_its_one_spelling)
{
	static const char *const cases[][2] = {
		{ "", "" },
		{ "Map<int, long>::get", "Map<int, long>::get" },
		{ "a\tb\nc\rd\\", "a\\tb\\nc\\rd\\\\" },
		{ "#{closure#0}", "\\x23{closure#0}" },
		{ "\033[31m\177", "\\x1b[31m\\x7f" },
		{ "\xe6\x97\xa5\xc3\xa9", "\xe6\x97\xa5\xc3\xa9" },
		{ "\xff\xe6\x97", "\\xff\\xe6\\x97" },
		{ "\xc0\x80\xed\xa0\x80", "\\xc0\\x80\\xed\\xa0\\x80" },
		{ "\xc2\x9b\xe2\x80\xa8", "\\xc2\\x9b\\xe2\\x80\\xa8" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		SCOPED(buf_free) struct buf text = { 0 };

		escape_text(&text, str_of(cases[i][0]));
		assert_string_equal(buf_text(&text), cases[i][1]);
	}
}

TEST(any_bytes_come_back_from_a_frame)
{
	static const char awkward[] = "\\x0;`#\t\n\xe6\x97\xa5\xff";
	uint64_t seed = 1;

	for (int round = 0; round < 5000; round++) {
		SCOPED(buf_free) struct buf bytes = { 0 };
		SCOPED(buf_free) struct buf text = { 0 };
		SCOPED(buf_free) struct buf back = { 0 };

		for (uint32_t left = unit_random(&seed) % 12; left; left--)
			buf_add_char(&bytes,
				     round % 2 ? (char)unit_random(&seed)
					       : awkward[unit_random(&seed) % sizeof awkward]);
		frame_write(&text, &(struct frame){ STR("a`b"), buf_str(&bytes), STR("x.c:1"),
						    FRAME_INLINED });
		assert_null(strpbrk(buf_text(&text), ";\t\n\r"));
		struct frame frame = frame_parse(buf_str(&text));

		escape_decode(&back, frame.sym);
		assert_true(str_equal(buf_str(&back), buf_str(&bytes)));
		assert_int_equal(frame.flags, FRAME_INLINED);
		assert_str(frame.location, "x.c:1");
	}
}

TEST(a_stray_backslash_stands_for_itself)
{
	SCOPED(buf_free) struct buf bytes = { 0 };

	escape_decode(&bytes, STR("\\q\\xZZ\\x4\\"));
	assert_string_equal(buf_text(&bytes), "\\q\\xZZ\\x4\\");
}

RUN_TESTS(cmocka_unit_test(each_value_has_its_one_spelling),
	  cmocka_unit_test(any_bytes_come_back_from_a_frame),
	  cmocka_unit_test(a_stray_backslash_stands_for_itself))
