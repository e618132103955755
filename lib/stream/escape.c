#include "stream/escape.h"

#include "base/num.h"

static const char named_bytes[] = "\t\n\r\\", names[] = "tnr\\";

size_t escape_utf8_length(struct str bytes, uint32_t *character)
{
	static const uint32_t lowest[] = { [2] = 0x80, 0x800, 0x10000 };
	const unsigned char *at = (const unsigned char *)bytes.ptr;

	if (!bytes.len)
		return 0;
	if (at[0] < 0x80) {
		*character = at[0];
		return 1;
	}
	size_t length = (size_t)__builtin_clz(~((unsigned)at[0] << 24));

	if (length < 2 || length > 4 || length > bytes.len)
		return 0;
	uint32_t value = at[0] & (0x7fu >> length);

	for (size_t i = 1; i < length; i++) {
		if ((at[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | (at[i] & 0x3f);
	}
	if (value < lowest[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
		return 0;
	*character = value;
	return length;
}

/* Controls, line separators and the marks that reorder a line can all make a terminal lie. */
static bool is_inert(uint32_t c)
{
	return c >= 0xa0 && !(c >= 0x2028 && c <= 0x202e) && !(c >= 0x2066 && c <= 0x2069);
}

static void add_escaped_byte(struct buf *out, char byte)
{
	const char *named = byte ? strchr(named_bytes, byte) : NULL;

	if (named)
		buf_printf(out, "\\%c", names[named - named_bytes]);
	else
		buf_printf(out, "\\x%02x", (unsigned char)byte);
}

/* also holds three printable bytes that must be escaped all the same; NULs fill it up. */
static inline void escape(struct buf *out, struct str bytes, const char also[static 3])
{
	size_t copied = 0;

	for (size_t at = 0; at < bytes.len;) {
		char byte = bytes.ptr[at];
		uint32_t character;

		if (byte >= ' ' && byte <= '~' && byte != also[0] && byte != also[1] &&
		    byte != also[2]) {
			at++;
			continue;
		}
		size_t length = escape_utf8_length((struct str){ bytes.ptr + at, bytes.len - at },
						   &character);

		if (length && is_inert(character)) {
			at += length;
			continue;
		}
		buf_add(out, (struct str){ bytes.ptr + copied, at - copied });
		add_escaped_byte(out, byte);
		copied = ++at;
	}
	if (copied < bytes.len)
		buf_add(out, (struct str){ bytes.ptr + copied, bytes.len - copied });
}

/* Any column can come first in some stream, and there a # would turn a record into metadata. */
static inline struct str after_leading_hash(struct buf *out, struct str bytes)
{
	if (str_skip(&bytes, "#"))
		add_escaped_byte(out, '#');
	return bytes;
}

void escape_text(struct buf *out, struct str bytes)
{
	escape(out, after_leading_hash(out, bytes), "\\\0");
}

void escape_frame_part(struct buf *out, struct str bytes)
{
	escape(out, after_leading_hash(out, bytes), "\\;`");
}

void escape_message(struct buf *out, struct str bytes)
{
	escape(out, bytes, "\0\0");
}

void escape_decode(struct buf *out, struct str text)
{
	for (struct str plain; str_split(&text, '\\', &plain);) {
		buf_add(out, plain);
		if (!text.ptr)
			break;
		const char *name = text.len && text.ptr[0] ? strchr(names, text.ptr[0]) : NULL;
		uint64_t byte = '\\';
		size_t used = 0;

		if (name) {
			byte = (uint64_t)named_bytes[name - names];
			used = 1;
		} else if (text.len >= 3 && text.ptr[0] == 'x' &&
			   num_parse_hex((struct str){ text.ptr + 1, 2 }, &byte)) {
			used = 3;
		}
		buf_add_char(out, (char)byte);
		text = (struct str){ text.ptr + used, text.len - used };
	}
}
