#include "base/num.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/mem.h"

bool num_parse_i64(struct str s, int64_t *out)
{
	bool negative = str_skip(&s, "-");
	uint64_t size;

	if (!num_parse_u64(s, &size) || size > (uint64_t)INT64_MAX + negative)
		return false;
	*out = (int64_t)(negative ? -size : size);
	return true;
}

bool num_parse_hex(struct str s, uint64_t *out)
{
	/* A table, because digits and letters alternate too randomly for a branch predictor. */
	enum { VALID = 16 };
	static const unsigned char digits[256] = {
		['0'] = 16, 17, 18, 19, 20, 21,		22, 23, 24, 25, ['A'] = 26,
		27,	    28, 29, 30, 31, ['a'] = 26, 27, 28, 29, 30, 31,
	};
	uint64_t value = 0;
	unsigned valid = VALID;

	str_skip(&s, "0x");
	if (!s.len || s.len > 16)
		return false;
	for (size_t i = 0; i < s.len; i++) {
		unsigned digit = digits[(unsigned char)s.ptr[i]];

		valid &= digit;
		value = value << 4 | (digit & 15);
	}
	if (valid)
		*out = value;
	return valid;
}

bool num_parse_integer(struct str s, uint64_t *out)
{
	return str_starts(s, "0x") ? num_parse_hex(s, out) : num_parse_u64(s, out);
}

bool num_parse_seconds(struct str s, uint64_t *out_ns)
{
	struct str whole = { 0 }, fraction = s;
	uint64_t seconds = 0, part_ns = 0, total_ns;

	str_split(&fraction, '.', &whole);
	if (whole.len ? !num_parse_u64(whole, &seconds) : !fraction.len)
		return false;
	if (fraction.len > 9 || (fraction.len && !num_parse_u64(fraction, &part_ns)))
		return false;
	for (size_t digits = fraction.len; digits < 9; digits++)
		part_ns *= 10;
	if (__builtin_mul_overflow(seconds, NS_PER_SECOND, &total_ns) ||
	    __builtin_add_overflow(total_ns, part_ns, &total_ns))
		return false;
	*out_ns = total_ns;
	return true;
}

bool num_parse_duration(struct str s, uint64_t *out_ns)
{
	static const struct unit {
		const char *suffix;
		uint64_t length_ns;
	} units[] = {
		{ "ns", 1 },
		{ "us", 1000 },
		{ "ms", NS_PER_MS },
		{ "s", NS_PER_SECOND },
		{ "m", 60 * NS_PER_SECOND },
		{ "h", 3600 * NS_PER_SECOND },
		{ "", NS_PER_SECOND },
	};
	const struct unit *unit = units;
	uint64_t billionths;

	while (!str_ends(s, unit->suffix))
		unit++;
	s.len -= strlen(unit->suffix);
	if (!num_parse_seconds(s, &billionths))
		return false;
	unsigned __int128 total_ns =
		(unsigned __int128)billionths * unit->length_ns / NS_PER_SECOND;

	if (total_ns > INT64_MAX)
		return false;
	*out_ns = (uint64_t)total_ns;
	return true;
}

bool num_parse_real(struct str s, double *out)
{
	char text[128], *end;

	if (!s.len || s.len >= sizeof text)
		return false;
	memcpy(text, s.ptr, s.len);
	text[s.len] = '\0';
	if (strspn(text, "0123456789+-.eE") != s.len)
		return false;
	/* glibc hands out its one built-in C locale, so there is nothing to free. */
	double value = strtod_l(text, &end, newlocale(LC_ALL_MASK, "C", NULL));

	if (*end || !isfinite(value))
		return false;
	*out = value;
	return true;
}
