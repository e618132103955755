#include "csv/cell.h"

#include <csv.h>
#include <errno.h>

#include "base/num.h"
#include "stream/escape.h"

#define GUARD '\''

static bool needs_guard(struct str bytes)
{
	return bytes.len && bytes.ptr[0] && strchr("=+-@'", bytes.ptr[0]);
}

static bool has_quote_or_line_end(struct str bytes)
{
	for (size_t i = 0; i < bytes.len; i++)
		if (bytes.ptr[i] == CSV_QUOTE || bytes.ptr[i] == CSV_LF || bytes.ptr[i] == CSV_CR)
			return true;
	return false;
}

/* Part of a separator at the end counts too: "a:" before "::" would be cut a byte early. */
static bool meets_separator(struct str bytes, struct str separator)
{
	if (memmem(bytes.ptr, bytes.len, separator.ptr, separator.len))
		return true;
	for (size_t len = 1; len < separator.len && len <= bytes.len; len++)
		if (memcmp(bytes.ptr + bytes.len - len, separator.ptr, len) == 0 &&
		    memcmp(separator.ptr + len, separator.ptr, separator.len - len) == 0)
			return true;
	return false;
}

void cell_write(struct buf *out, struct str bytes, struct str separator, bool guard)
{
	size_t start = out->len;

	if (!bytes.len)
		return;
	if (guard && needs_guard(bytes))
		buf_add_char(out, GUARD);
	buf_add(out, bytes);
	size_t len = out->len - start, room = 2 * len + 2;
	struct str plain = { out->data + start, len };

	/* Many readers, ours among them, trim the spaces around a bare cell. */
	if (plain.ptr[0] != ' ' && plain.ptr[len - 1] != ' ' && !has_quote_or_line_end(plain) &&
	    !meets_separator(plain, separator))
		return;
	char *quoted = buf_reserve(out, room);

	len = csv_write(quoted, room, out->data + start, len);
	memmove(out->data + start, quoted, len);
	out->len = start + len;
}

struct str cell_unguard(struct str cell)
{
	if (!cell.len || cell.ptr[0] != GUARD)
		return cell;
	struct str rest = { cell.ptr + 1, cell.len - 1 };

	return needs_guard(rest) ? rest : cell;
}

bool cell_parse_separator(const char *argument, struct buf *separator, struct err *err)
{
	escape_decode(separator, str_of(argument));
	if (!separator->len || has_quote_or_line_end(buf_str(separator)))
		return fail(err, EINVAL,
			    "a separator cannot be empty, or hold a double quote or a line end");
	return true;
}

enum column_type cell_common_type(enum column_type a, enum column_type b)
{
	if (a == b)
		return a;
	return a == COLUMN_TEXT || b == COLUMN_TEXT || a == COLUMN_HEX || b == COLUMN_HEX
		       ? COLUMN_TEXT
		       : COLUMN_REAL;
}

static size_t count_digits(struct str text)
{
	size_t count = 0;

	while (count < text.len && text.ptr[count] >= '0' && text.ptr[count] <= '9')
		count++;
	return count;
}

/* The exponent must have a sign: 4010e1 is more likely an address. */
static struct str without_exponent(struct str number)
{
	for (size_t i = 1; i + 2 < number.len; i++) {
		struct str digits = { number.ptr + i + 2, number.len - i - 2 };

		if ((number.ptr[i] | ' ') == 'e' &&
		    (number.ptr[i + 1] == '+' || number.ptr[i + 1] == '-') &&
		    count_digits(digits) == digits.len && digits.len <= 2)
			return (struct str){ number.ptr, i };
	}
	return number;
}

enum column_type cell_type(struct str cell)
{
	struct str size = cell;
	uint64_t bits;
	int64_t whole;

	if (str_starts(cell, "0x"))
		return num_parse_hex(cell, &bits) ? COLUMN_HEX : COLUMN_TEXT;
	str_skip(&size, "-");
	size_t digits = count_digits(size);
	struct str fraction = { size.ptr + digits, size.len - digits };

	if (!digits || (digits > 1 && size.ptr[0] == '0'))
		return COLUMN_TEXT;
	if (!fraction.len)
		return digits < 19 || num_parse_i64(cell, &whole) ? COLUMN_INT : COLUMN_REAL;
	fraction = without_exponent(size);
	fraction = str_between(fraction.ptr + digits, fraction.ptr + fraction.len);
	if (fraction.len &&
	    (!str_skip(&fraction, ".") || !fraction.len || count_digits(fraction) < fraction.len))
		return COLUMN_TEXT;
	return COLUMN_REAL;
}
