#include "render/text.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <wchar.h>

#include "base/mem.h"
#include "render/plain.h"
#include "stream/escape.h"
#include "stream/format.h"
#include "stream/frame.h"

void text_add_name(struct buf *out, struct str spelt)
{
	if (plain_length(spelt, 0) == spelt.len) {
		buf_add(out, spelt);
		return;
	}
	SCOPED(buf_free) struct buf bytes = { 0 };

	escape_decode(&bytes, spelt);
	escape_message(out, buf_str(&bytes));
}

void text_add_frame(struct buf *out, struct str spelt)
{
	uint64_t address;
	bool in_kernel;

	if (frame_parse_raw(spelt, &address, &in_kernel)) {
		buf_add_hex(out, address);
		return;
	}
	struct frame frame = frame_parse(spelt);

	text_add_name(out, frame.sym);
	if (str_is(frame.sym, STREAM_UNKNOWN) && frame.dso.len &&
	    !str_is(frame.dso, STREAM_UNKNOWN)) {
		buf_add(out, STR(" in "));
		text_add_name(out, frame.dso);
	}
	if (frame.location.len) {
		buf_add_char(out, ' ');
		text_add_name(out, frame.location);
	}
	if (frame.flags & FRAME_INLINED)
		buf_add(out, STR(" (inlined)"));
}

void text_add_stack(struct buf *out, struct str stack)
{
	for (struct str frame; str_split(&stack, ';', &frame);) {
		text_add_frame(out, frame);
		if (stack.ptr)
			buf_add_char(out, ';');
	}
}

/* Streams are UTF-8 whatever the user's locale. Loading one is slow, so ASCII never asks. */
static size_t character_width(uint32_t character)
{
	static locale_t utf8;

	if (character < 0x80)
		return 1;
	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	locale_t before = uselocale(utf8);
	int width = wcwidth((wchar_t)character);

	uselocale(before);
	return width < 0 ? 1 : (size_t)width;
}

/* Drops the first character of *text, and returns its width. */
static size_t take_character(struct str *text)
{
	uint32_t character = '?';
	size_t length = escape_utf8_length(*text, &character) ?: 1;

	*text = (struct str){ text->ptr + length, text->len - length };
	return character_width(character);
}

size_t text_width(struct str text)
{
	size_t width = plain_length(text, 0);

	if (width == text.len)
		return width;
	for (text = (struct str){ text.ptr + width, text.len - width }; text.len;)
		width += take_character(&text);
	return width;
}

struct str text_head(struct str text, size_t width)
{
	size_t used = 0;

	for (struct str rest = text; rest.len;) {
		const char *end = rest.ptr;

		used += take_character(&rest);
		if (used > width)
			return str_between(text.ptr, end);
	}
	return text;
}

struct str text_tail(struct str text, size_t width)
{
	for (size_t left = text_width(text); left > width;)
		left -= take_character(&text);
	return text;
}

void text_add_decimal(struct buf *out, double value, int decimals)
{
	uint64_t scale = 1;

	for (int i = 0; i < decimals; i++)
		scale *= 10;
	double size = (value < 0 ? -value : value) * (double)scale + 0.5;

	if (!(size < 0x1p53)) {
		buf_printf(out, "%.0f", value);
		return;
	}
	uint64_t units = (uint64_t)size;

	if (value < 0 && units)
		buf_add_char(out, '-');
	buf_add_u64(out, units / scale);
	if (decimals) {
		size_t point = out->len;

		/* The leading 1 keeps the zeros after it, and gives its place to the point. */
		buf_add_u64(out, scale + units % scale);
		out->data[point] = '.';
	}
}

void text_add_grouped(struct buf *out, struct str number)
{
	size_t digits = 0;

	if (str_skip(&number, "-"))
		buf_add_char(out, '-');
	while (digits < number.len && number.ptr[digits] >= '0' && number.ptr[digits] <= '9')
		digits++;
	for (size_t i = 0; i < digits; i++) {
		if (i && (digits - i) % 3 == 0)
			buf_add_char(out, ',');
		buf_add_char(out, number.ptr[i]);
	}
	if (digits < number.len)
		text_add_name(out, (struct str){ number.ptr + digits, number.len - digits });
}

void text_add_count(struct buf *out, uint64_t count, const char *noun)
{
	char digits[24];

	snprintf(digits, sizeof digits, "%" PRIu64, count);
	text_add_grouped(out, str_of(digits));
	buf_printf(out, " %s%s", noun, count == 1 ? "" : "s");
}

void text_add_share(struct buf *out, double part, double whole)
{
	text_add_decimal(out, whole != 0 ? 100 * part / whole : 0, 2);
	buf_add_char(out, '%');
}

void text_add_change(struct buf *out, double percent)
{
	if (percent >= 0.005)
		buf_add_char(out, '+');
	text_add_share(out, percent, 100);
}

void text_add_amount(struct buf *out, double amount, struct str unit)
{
	static const char *const time_units[] = { "ns", "us", "ms", "s" };
	SCOPED(buf_free) struct buf number = { 0 };

	if (str_is(unit, "ns")) {
		for (size_t i = 1; i < COUNT_OF(time_units) && amount >= 1000; i++) {
			amount /= 1000;
			unit = str_of(time_units[i]);
		}
	}
	text_add_decimal(&number, amount, 3);
	if (str_ends(buf_str(&number), ".000"))
		number.len -= strlen(".000");
	text_add_grouped(out, buf_str(&number));
	if (unit.len)
		buf_add_char(out, ' ');
	text_add_name(out, unit);
}
