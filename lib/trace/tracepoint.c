#include "trace/tracepoint.h"

#include <ctype.h>

#include "stream/escape.h"

#define FAILURE_MARK "[FAILED TO PARSE]"

/* Moves what comes before the marker to *before, and leaves what follows it in *rest. */
static bool cut_at(struct str *rest, const char *marker, struct str *before)
{
	const char *at = memmem(rest->ptr, rest->len, marker, strlen(marker));

	if (!at)
		return false;
	*before = str_between(rest->ptr, at);
	*rest = str_between(at + strlen(marker), rest->ptr + rest->len);
	return true;
}

static size_t radix_prefix(struct str before)
{
	return str_ends(before, "0x") ? 2 : str_ends(before, " 0") || str_ends(before, "=0");
}

/* The word in "word=%d", "word: 0x%x" or "word = %d"; empty if there is none. */
static struct str label_of(const struct piece *piece)
{
	struct str before = piece->conversion.before;

	before.len -= radix_prefix(before);
	before = str_trim(before);
	if (!str_ends(before, "=") && !str_ends(before, ":"))
		return STR("");
	before = str_trim((struct str){ before.ptr, before.len - 1 });
	const char *end = before.ptr + before.len, *start = end;

	while (start > before.ptr && (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
		start--;
	return str_between(start, end);
}

static bool shows_only(const struct piece *piece, const struct tep_format_field *field)
{
	return piece->kind != PIECE_FAILED && piece->fields.count == 1 &&
	       piece->fields.items[0] == field;
}

/* Not under another label, as in "page=%p" for a value that is computed from the field pfn; and
 * not one element for a whole array. */
static bool stands_for(const struct piece *piece, const struct tep_format_field *field)
{
	struct str source = piece->conversion.arguments;

	if (piece->kind == PIECE_NUMBER)
		return field_is_number(field);
	return piece->kind != PIECE_EXPRESSION ||
	       (field_is_number(field) && !label_of(piece).len) ||
	       memmem(source.ptr, source.len, "__print_", strlen("__print_")) ||
	       str_starts(piece->conversion.spec, "%pS") ||
	       str_starts(piece->conversion.spec, "%ps") ||
	       (!field_is_number(field) && str_starts(piece->conversion.spec, "%p"));
}

/* Nothing but punctuation lies between two parts of one value, as in the device number 8,16. */
static bool continues(const struct piece *piece, const struct tep_format_field *field)
{
	return shows_only(piece, field) &&
	       !piece->conversion.before.ptr[strspn(piece->conversion.before.ptr, ",.:|/-")];
}

static struct argument find_shown(const struct tracepoint *tracepoint,
				  const struct tep_format_field *field)
{
	struct argument argument = { field, str_of(field->name) };
	const struct piece *pieces = tracepoint->pieces.items, *chosen = NULL;

	array_each(piece, &tracepoint->pieces) {
		if (!shows_only(piece, field))
			continue;
		if (str_equal(label_of(piece), argument.name)) {
			chosen = piece;
			break;
		}
		if (!chosen && stands_for(piece, field))
			chosen = piece;
	}
	if (!chosen)
		return argument;
	argument.first = (size_t)(chosen - pieces);
	argument.prefix = radix_prefix(chosen->conversion.before);
	/* The last piece uses no field, so this ends. */
	for (argument.end = argument.first + 1; continues(&pieces[argument.end], field);)
		argument.end++;
	return argument;
}

static void compile_pieces(struct tracepoint *tracepoint, struct engine *engine, struct str fields,
			   struct str print_format)
{
	struct conversions conversions = { 0 };

	tracepoint->is_printable = printfmt_split(print_format, &tracepoint->texts, &conversions);
	if (tracepoint->is_printable)
		array_each(conversion, &conversions)
			array_push(&tracepoint->pieces,
				   piece_compile(engine, tracepoint->event, fields, *conversion));
	array_each(piece, &tracepoint->pieces)
		tracepoint->is_printable &= piece->kind != PIECE_FAILED;
	tracepoint->stretches =
		xcalloc(tracepoint->pieces.count + 1, sizeof *tracepoint->stretches);
	array_free(&conversions);
}

bool tracepoint_compile(struct tracepoint *tracepoint, struct engine *engine, const char *system,
			struct str file, int long_size, bool raw)
{
	struct str head, fields, name;

	if (!cut_at(&file, "format:", &head) || !cut_at(&file, "print fmt:", &fields) ||
	    !cut_at(&head, "name:", &name))
		return false;
	tracepoint->long_size = long_size;
	tep_set_long_size(engine->tep, long_size);
	tracepoint->event = engine_parse(engine, system, str_word(&head), fields,
					 raw ? STR("\"\"") : str_trim(file));
	if (!tracepoint->event)
		return false;
	if (!raw)
		compile_pieces(tracepoint, engine, fields, file);
	for (const struct tep_format_field *field = tracepoint->event->format.fields; field;
	     field = field->next)
		array_push(&tracepoint->arguments, find_shown(tracepoint, field));
	return true;
}

static bool fits(const struct tep_format_field *field, struct str payload)
{
	while (field && field_bytes(field, payload).ptr)
		field = field->next;
	return !field;
}

static bool is_sound(const struct tracepoint *tracepoint, struct str payload)
{
	const struct tep_format *format = &tracepoint->event->format;

	if (!fits(format->common_fields, payload) || !fits(format->fields, payload))
		return false;
	array_each(piece, &tracepoint->pieces)
		if (!piece_is_safe(piece, payload))
			return false;
	return true;
}

static void print_pieces(struct tracepoint *tracepoint, struct engine *engine, struct str payload)
{
	struct buf *printed = &tracepoint->printed;
	struct stretch *stretch = tracepoint->stretches;

	array_each(piece, &tracepoint->pieces) {
		buf_add(printed, piece->conversion.before);
		stretch->start = printed->len;
		piece_print(piece, engine, payload, printed);
		stretch++->end = printed->len;
	}
}

static bool has_a_word(struct str text)
{
	for (size_t at = 0; at < text.len; at++)
		if (isalnum((unsigned char)text.ptr[at]))
			return true;
	return false;
}

/* Valid until printed changes. A number that only decides on a sign, or on nothing, is not shown
 * by it. */
static struct str value_of(struct tracepoint *tracepoint, const struct argument *argument,
			   struct str bytes, bool was_printed)
{
	struct buf *printed = &tracepoint->printed;
	size_t start = printed->len;

	if (was_printed && argument->first != argument->end) {
		const struct stretch *stretches = tracepoint->stretches;
		struct str value = str_between(
			buf_str(printed).ptr + stretches[argument->first].start - argument->prefix,
			buf_str(printed).ptr + stretches[argument->end - 1].end);

		if (!field_is_number(argument->field))
			return value;
		if (has_a_word(value))
			return str_trim(value);
	}
	field_add_plain(printed, argument->field, bytes);
	return str_between(buf_str(printed).ptr + start, buf_str(printed).ptr + printed->len);
}

static void add_pair(struct buf *out, struct str name, const char *sign)
{
	buf_add(out, name);
	buf_add_text(out, sign);
}

static void add_argument(struct tracepoint *tracepoint, const struct argument *argument,
			 struct str bytes, struct str value)
{
	struct buf *args = &tracepoint->args, *decimal = &tracepoint->decimal;

	add_pair(args, argument->name, "=");
	escape_frame_part(args, value);
	buf_add_char(args, ';');
	if (!field_is_number(argument->field))
		return;
	decimal->len = 0;
	field_add_decimal(decimal, argument->field, bytes);
	if (str_equal(buf_str(decimal), value))
		return;
	add_pair(args, argument->name, "/raw=");
	buf_add(args, buf_str(decimal));
	buf_add_char(args, ';');
}

/* Fills args and, if the text is to be a list of the fields, listed. */
static void list_arguments(struct tracepoint *tracepoint, struct str payload, bool was_printed,
			   bool for_text)
{
	array_each(argument, &tracepoint->arguments) {
		struct str bytes = field_bytes(argument->field, payload);

		if (!bytes.ptr)
			continue;
		struct str value = value_of(tracepoint, argument, bytes, was_printed);

		add_argument(tracepoint, argument, bytes, value);
		if (for_text) {
			add_pair(&tracepoint->listed, argument->name, "=");
			buf_add(&tracepoint->listed, value);
			buf_add_char(&tracepoint->listed, ' ');
		}
	}
	tracepoint->args.len -= tracepoint->args.len > 0;
}

void tracepoint_print(struct tracepoint *tracepoint, struct engine *engine, struct str payload,
		      struct buf *out)
{
	const struct tep_event *event = tracepoint->event;
	bool is_whole = is_sound(tracepoint, payload);
	bool has_text = is_whole && tracepoint->is_printable;

	tracepoint->printed.len = tracepoint->listed.len = tracepoint->args.len = 0;
	tep_set_long_size(engine->tep, tracepoint->long_size);
	if (is_whole)
		print_pieces(tracepoint, engine, payload);
	size_t text_length = tracepoint->printed.len;

	list_arguments(tracepoint, payload, is_whole, !has_text);
	struct str text = is_whole && event->handler ? engine_print(engine, event, payload)
						     : (struct str){ 0 };

	/* A plugin may leave the rest to the print format. */
	if (!text.ptr || memmem(text.ptr, text.len, FAILURE_MARK, strlen(FAILURE_MARK)))
		text = has_text ? (struct str){ buf_str(&tracepoint->printed).ptr, text_length }
				: buf_str(&tracepoint->listed);
	escape_text(out, str_trim(text));
	buf_add_char(out, '\t');
	buf_add(out, buf_str(&tracepoint->args));
}

void tracepoint_forget(struct tracepoint *tracepoint)
{
	array_each(piece, &tracepoint->pieces)
		piece_forget(piece);
}

void tracepoint_free(struct tracepoint *tracepoint)
{
	array_each(piece, &tracepoint->pieces)
		piece_free(piece);
	array_free(&tracepoint->pieces);
	array_free(&tracepoint->arguments);
	arena_free(&tracepoint->texts);
	buf_free(&tracepoint->printed);
	buf_free(&tracepoint->listed);
	buf_free(&tracepoint->args);
	buf_free(&tracepoint->decimal);
	free(tracepoint->stretches);
}
