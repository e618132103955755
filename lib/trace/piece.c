#include "trace/piece.h"

#include <ctype.h>

#include "base/num.h"

enum { MOST_KNOWN = 4096, WIDEST = 64 };

static void gather_fields(struct piece *piece, const struct tep_format_field *field)
{
	for (; field; field = field->next)
		if (printfmt_mentions(piece->conversion.arguments, field->name))
			array_push(&piece->fields, field);
}

/* What is left without the casts that keep all 64 bits. */
static const struct tep_print_arg *without_casts(const struct tep_print_arg *argument,
						 int long_size)
{
	while (argument->type == TEP_PRINT_TYPE) {
		struct str type = str_of(argument->typecast.type);

		if (!str_ends(type, "long long") && !str_ends(type, "64") &&
		    !(long_size == 8 && (str_ends(type, "long") || str_ends(type, "*"))))
			break;
		argument = argument->typecast.item;
	}
	return argument;
}

/* %[0][width][length] and one of d, i, u and x; or %p or %c. */
static bool parse_number_spec(struct piece *piece, int long_size)
{
	struct str spec = piece->conversion.spec;

	str_skip(&spec, "%");
	piece->padding = str_skip(&spec, "0") ? '0' : ' ';
	for (; spec.len && isdigit((unsigned char)*spec.ptr) && piece->width < WIDEST;
	     spec.ptr++, spec.len--)
		piece->width = piece->width * 10 + (unsigned)(*spec.ptr - '0');
	if (str_skip(&spec, "ll") || str_skip(&spec, "L"))
		piece->bits = 64;
	else if (str_skip(&spec, "l") || str_skip(&spec, "z") || str_is(spec, "p"))
		piece->bits = (unsigned)long_size * 8;
	else
		piece->bits = str_skip(&spec, "hh") ? 8 : str_skip(&spec, "h") ? 16 : 32;
	piece->letter = spec.len == 1 ? *spec.ptr : '?';
	return strchr("diux", piece->letter) || str_is(piece->conversion.spec, "%c") ||
	       str_is(piece->conversion.spec, "%p");
}

/* The field itself, or one of its elements. */
static bool locate_number(struct piece *piece, const struct tep_print_arg *argument)
{
	const struct tep_format_field *field = piece->fields.items[0];
	uint64_t index;

	piece->size = (size_t)field->size;
	if (argument->type == TEP_PRINT_FIELD)
		return field_is_number(field);
	if (argument->type != TEP_PRINT_OP || strcmp(argument->op.op, "[") != 0 ||
	    argument->op.left->type != TEP_PRINT_FIELD ||
	    argument->op.right->type != TEP_PRINT_ATOM ||
	    !num_parse_u64(str_of(argument->op.right->atom.atom), &index) ||
	    field->flags & TEP_FIELD_IS_DYNAMIC || __builtin_popcount(field->elementsize) != 1 ||
	    field->elementsize > 8 || index >= piece->size / field->elementsize)
		return false;
	piece->size = field->elementsize;
	piece->offset = index * piece->size;
	return true;
}

static enum piece_kind classify(struct piece *piece, int long_size)
{
	if (!piece->event || piece->event->flags & TEP_EVENT_FL_FAILED ||
	    !piece->event->print_fmt.args)
		return PIECE_FAILED;
	const struct tep_print_arg *argument =
		without_casts(piece->event->print_fmt.args, long_size);

	if (piece->fields.count != 1)
		return PIECE_EXPRESSION;
	const struct tep_format_field *field = piece->fields.items[0];

	if (!str_is(piece->conversion.spec, "%s"))
		return parse_number_spec(piece, long_size) && locate_number(piece, argument)
			       ? PIECE_NUMBER
			       : PIECE_EXPRESSION;
	if (argument->type == TEP_PRINT_FIELD && field_is_number(field))
		return PIECE_KERNEL_STRING;
	return argument->type == TEP_PRINT_FIELD || argument->type == TEP_PRINT_STRING
		       ? PIECE_TEXT
		       : PIECE_EXPRESSION;
}

struct piece piece_compile(struct engine *engine, const struct tep_event *whole,
			   struct str field_lines, struct conversion conversion)
{
	struct piece piece = { PIECE_NONE, conversion, .known = DICT_OF(struct str) };

	if (!conversion.spec.len)
		return piece;
	AUTO_FREE char *source = xasprintf("\"%.*s\", %.*s", STR_ARG(conversion.spec),
					   STR_ARG(conversion.arguments));

	piece.takes_length = memchr(conversion.spec.ptr, '*', conversion.spec.len) ||
			     strstr(source, "__print_hex") || strstr(source, "__print_array") ||
			     strstr(source, "[REC");
	gather_fields(&piece, whole->format.common_fields);
	gather_fields(&piece, whole->format.fields);
	/* libtraceevent 1.7 uses freed memory when it gives up on the size of a type. */
	if (!(whole->flags & TEP_EVENT_FL_FAILED) || !strstr(source, "sizeof"))
		piece.event =
			engine_parse(engine, "piece", STR("piece"), field_lines, str_of(source));
	piece.kind = classify(&piece, tep_get_long_size(engine->tep));
	/* It does not know %c either. */
	if (piece.kind == PIECE_EXPRESSION && str_ends(conversion.spec, "c") &&
	    !str_starts(conversion.spec, "%p"))
		piece.kind = PIECE_FAILED;
	return piece;
}

bool piece_is_safe(const struct piece *piece, struct str payload)
{
	if (piece->takes_length)
		array_each(field, &piece->fields)
			if (field_is_number(*field) &&
			    field_number(field_bytes(*field, payload), false) > ENGINE_MAX_PAYLOAD)
				return false;
	return true;
}

static void print_number(const struct piece *piece, struct str bytes, struct buf *out)
{
	unsigned unused = 64 - piece->bits;
	bool is_signed = piece->fields.items[0]->flags & TEP_FIELD_IS_SIGNED;
	uint64_t top =
		field_number((struct str){ bytes.ptr + piece->offset, piece->size }, is_signed)
		<< unused;
	size_t start = out->len;

	if (piece->letter == 'c') {
		buf_add_char(out, (char)(top >> unused));
	} else if (piece->letter == 'u') {
		buf_add_u64(out, top >> unused);
	} else if (piece->letter == 'p' && !top) {
		buf_add(out, STR("(nil)"));
	} else if (piece->letter == 'p' || piece->letter == 'x') {
		buf_add_hex(out, top >> unused);
	} else {
		buf_add_i64(out, (int64_t)top >> unused);
	}
	size_t dropped = piece->letter == 'x' ? strlen("0x") : 0,
	       length = out->len - start - dropped;
	size_t fill = piece->width > length ? piece->width - length : 0;

	if (!fill && !dropped)
		return;
	char *text = buf_reserve(out, fill) - length - dropped;
	size_t sign = *text == '-' && piece->padding == '0';

	memmove(text + fill + sign, text + dropped + sign, length - sign);
	memset(text + sign, piece->padding, fill);
	out->len = start + fill + length;
}

static void print_kernel_string(const struct engine *engine, struct str bytes, struct buf *out)
{
	uint64_t address = field_number(bytes, false);
	const char *text = idmap_get(&engine->strings, address);

	if (text)
		buf_add_text(out, text);
	else
		buf_add_hex(out, address);
}

static void print_expression(struct piece *piece, struct engine *engine, struct str payload,
			     struct buf *out)
{
	bool added;

	if (piece->known.values.count == MOST_KNOWN)
		piece_forget(piece);
	piece->key.len = 0;
	array_each(field, &piece->fields) {
		struct str bytes = field_bytes(*field, payload);

		buf_add(&piece->key, (struct str){ (const char *)&bytes.len, sizeof bytes.len });
		buf_add(&piece->key, bytes);
	}
	struct str *text = dict_put(&piece->known, buf_str(&piece->key), &added);

	if (added)
		*text = arena_copy(&piece->known.arena,
				   engine_print(engine, piece->event, payload));
	buf_add(out, *text);
}

void piece_print(struct piece *piece, struct engine *engine, struct str payload, struct buf *out)
{
	if (piece->kind == PIECE_NONE || piece->kind == PIECE_FAILED)
		return;
	if (piece->kind == PIECE_EXPRESSION) {
		print_expression(piece, engine, payload, out);
		return;
	}
	struct str bytes = field_bytes(piece->fields.items[0], payload);

	if (piece->kind == PIECE_NUMBER)
		print_number(piece, bytes, out);
	else if (piece->kind == PIECE_TEXT)
		buf_add(out, (struct str){ bytes.ptr, strnlen(bytes.ptr, bytes.len) });
	else
		print_kernel_string(engine, bytes, out);
}

void piece_forget(struct piece *piece)
{
	dict_free(&piece->known);
}

void piece_free(struct piece *piece)
{
	piece_forget(piece);
	array_free(&piece->fields);
	buf_free(&piece->key);
}
