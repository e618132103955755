#include "trace/printfmt.h"

#include <ctype.h>

#include "base/buf.h"

static struct str take(struct str *rest, size_t count)
{
	struct str taken = { rest->ptr, count };

	*rest = str_between(rest->ptr + count, rest->ptr + rest->len);
	return taken;
}

static bool is_one_of(struct str text, size_t at, const char *characters)
{
	return at < text.len && text.ptr[at] && strchr(characters, text.ptr[at]);
}

/* The length of the string, character, word or single sign that starts text. */
static size_t token_length(struct str text)
{
	size_t at = 0;

	if (is_one_of(text, 0, "\"'")) {
		for (at = 1; at < text.len && text.ptr[at] != *text.ptr; at++)
			at += text.ptr[at] == '\\';
		return at < text.len ? at + 1 : text.len;
	}
	while (at < text.len && (isalnum((unsigned char)text.ptr[at]) || text.ptr[at] == '_'))
		at++;
	return at ?: 1;
}

bool printfmt_mentions(struct str source, const char *field)
{
	for (struct str previous = { 0 }; (source = str_trim(source)).len;) {
		struct str token = take(&source, token_length(source));

		if (str_is(token, field) && is_one_of(previous, 0, ">("))
			return true;
		previous = token;
	}
	return false;
}

/* A comma, and what follows up to the next one outside all brackets. Absent if there is none. */
static struct str take_argument(struct str *rest)
{
	int depth = 0;

	if (!str_skip(rest, ","))
		return (struct str){ 0 };
	const char *start = rest->ptr;

	while (rest->len && (depth || *rest->ptr != ',')) {
		depth += is_one_of(*rest, 0, "({[") - is_one_of(*rest, 0, ")}]");
		take(rest, token_length(*rest));
	}
	return str_between(start, rest->ptr);
}

static void add_unescaped(struct buf *out, struct str text)
{
	for (size_t at = 0; at < text.len; at++) {
		char character = text.ptr[at];

		if (character == '\\' && ++at < text.len)
			character = text.ptr[at] == 'n'	  ? '\n'
				    : text.ptr[at] == 't' ? '\t'
							  : text.ptr[at];
		buf_add_char(out, character);
	}
}

/* One or more string literals, joined. */
static struct str take_literals(struct str *rest, struct arena *arena)
{
	SCOPED(buf_free) struct buf joined = { 0 };

	while (is_one_of(*rest = str_trim(*rest), 0, "\"")) {
		struct str literal = take(rest, token_length(*rest));

		if (literal.len >= 2)
			add_unescaped(&joined, (struct str){ literal.ptr + 1, literal.len - 2 });
	}
	return arena_copy(arena, buf_str(&joined));
}

static struct str take_text(struct str *format, struct arena *arena)
{
	SCOPED(buf_free) struct buf text = { 0 };

	while (format->len && (*format->ptr != '%' || str_starts(*format, "%%"))) {
		buf_add_char(&text, *format->ptr);
		take(format, *format->ptr == '%' ? 2 : 1);
	}
	return arena_copy(arena, buf_str(&text));
}

static struct str take_spec(struct str *format)
{
	size_t at = 1;

	while (is_one_of(*format, at, "#0123456789-+ .*hlLzZt"))
		at++;
	/* The kernel's %p takes all the letters and digits after it, as in %pI4. */
	if (is_one_of(*format, at, "p"))
		while (at + 1 < format->len && isalnum((unsigned char)format->ptr[at + 1]))
			at++;
	return take(format, at < format->len ? at + 1 : format->len);
}

bool printfmt_split(struct str text, struct arena *arena, struct conversions *out)
{
	struct str format = take_literals(&text, arena);

	for (;;) {
		struct conversion conversion = { take_text(&format, arena) };

		if (!format.len) {
			array_push(out, conversion);
			return !text.len;
		}
		conversion.spec = take_spec(&format);
		struct str first = take_argument(&text), last = first;

		for (size_t at = 0; at < conversion.spec.len; at++)
			if (conversion.spec.ptr[at] == '*')
				last = take_argument(&text);
		if (!last.ptr)
			return false;
		conversion.arguments = str_between(first.ptr, last.ptr + last.len);
		array_push(out, conversion);
	}
}
