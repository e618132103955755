#include "render/text.h"

#include "render/plain.h"
#include "unit.h"

#define assert_adds(expected, function, ...)                   \
	do {                                                   \
		SCOPED(buf_free) struct buf out = { 0 };       \
		function(&out, __VA_ARGS__);                   \
		assert_string_equal(buf_text(&out), expected); \
	} while (0)

TEST(numbers_round_and_carry)
{
	assert_adds("0.05", text_add_decimal, 0.049, 2);
	assert_adds("100.00", text_add_decimal, 99.996, 2);
	assert_adds("-1.50", text_add_decimal, -1.5, 2);
	assert_adds("0.00", text_add_decimal, -0.001, 2);
	assert_adds("100000000000000000000", text_add_decimal, 1e20, 2);
	assert_adds("0.00%", text_add_share, 1, 0);
}

TEST(amounts_are_grouped_or_scaled)
{
	assert_adds("-123,456.7890", text_add_grouped, STR("-123456.7890"));
	assert_adds("18,446,744,073,709,551,615 rows", text_add_count, UINT64_MAX, "row");
	assert_adds("999 ns", text_add_amount, 999, STR("ns"));
	assert_adds("1.500 ms", text_add_amount, 1.5e6, STR("ns"));
	assert_adds("7,200 s", text_add_amount, 7.2e12, STR("ns"));
	assert_adds("1,000 bytes", text_add_amount, 1000, STR("bytes"));
}

TEST(frames_show_what_tells_them_apart)
{
	assert_adds("[truncated];0x10;f;g a.c:1 (inlined)", text_add_stack,
		    STR("[truncated];0x10`k;a`f`k;a`g`i`a.c:1"));
	assert_adds("a;b\\x1b", text_add_frame, STR("x`a\\x3bb\\x1b"));
}

TEST(cuts_fall_between_characters)
{
	assert_int_equal(text_width(STR("a日e\xcc\x81")), 4);
	assert_str(text_head(STR("日本語"), 3), "日");
	assert_str(text_tail(STR("日本語"), 5), "本語");
	assert_str(text_head(STR("e\xcc\x81x"), 1), "e\xcc\x81");
	assert_str(text_tail(STR("abc"), 0), "");
}

TEST(every_special_byte_is_found_at_every_place)
{
	static const char specials[] = "\\\"\x1f\x7f\x80\xff";
	char text[50];

	for (size_t i = 0; i < sizeof specials; i++) {
		for (size_t at = 0; at < sizeof text; at++) {
			struct str all = { memset(text, 'a', sizeof text), sizeof text };

			text[at] = '\t';
			assert_true(plain_record(all, '"', ','));
			text[at] = specials[i];
			assert_false(plain_record(all, '"', ','));
			assert_int_equal(plain_length(all, '"'), at);
		}
	}
}

RUN_TESTS(cmocka_unit_test(numbers_round_and_carry),
	  cmocka_unit_test(amounts_are_grouped_or_scaled),
	  cmocka_unit_test(frames_show_what_tells_them_apart),
	  cmocka_unit_test(cuts_fall_between_characters),
	  cmocka_unit_test(every_special_byte_is_found_at_every_place))
