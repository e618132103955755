#include "render/json.h"

#include "render/plain.h"
#include "stream/escape.h"

/* The stream's rule on which characters can make a terminal lie holds for JSON too. */
static bool is_inert(struct buf *out, struct str character)
{
	size_t start = out->len;

	escape_message(out, character);
	size_t spelt = out->len - start;

	out->len = start;
	return spelt == character.len;
}

/* Appends the first character of bytes, and returns its length. */
static size_t add_special(struct buf *out, struct str bytes)
{
	static const char named[] = "\"\\\t\n\r", names[] = "\"\\tnr";
	const char *name = memchr(named, bytes.ptr[0], sizeof named - 1);
	uint32_t character;
	size_t length = escape_utf8_length(bytes, &character);

	if (name)
		buf_add(out, (struct str){ (char[]){ '\\', names[name - named] }, 2 });
	else if (!length)
		buf_printf(out, "\\\\x%02x", (unsigned char)bytes.ptr[0]);
	else if (is_inert(out, (struct str){ bytes.ptr, length }))
		buf_add(out, (struct str){ bytes.ptr, length });
	else
		buf_printf(out, "\\u%04x", character);
	return length ?: 1;
}

void json_add_string(struct buf *out, struct str bytes)
{
	buf_add_char(out, '"');
	while (bytes.len) {
		size_t taken = plain_length(bytes, '"');

		buf_add(out, (struct str){ bytes.ptr, taken });
		if (taken < bytes.len)
			taken += add_special(out,
					     (struct str){ bytes.ptr + taken, bytes.len - taken });
		bytes = (struct str){ bytes.ptr + taken, bytes.len - taken };
	}
	buf_add_char(out, '"');
}
