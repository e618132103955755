#include "spell.h"

#include <sys/param.h>
#include <zlib.h>

#include "binary/demangle.h"
#include "stream/escape.h"
#include "stream/format.h"
#include "stream/frame.h"

enum { SHORT_ID = 8 };

void speller_init(struct speller *speller, const struct options *options)
{
	*speller = (struct speller){ options, DICT_OF(struct str) };
}

size_t speller_memory(const struct speller *speller)
{
	return dict_memory(&speller->demangled) + speller->texts.size;
}

void speller_clear(struct speller *speller)
{
	dict_free(&speller->demangled);
	arena_free(&speller->texts);
}

static struct str readable(struct speller *speller, struct str name, unsigned flags)
{
	const struct options *options = speller->options;
	bool added;

	if (!demangle_applies(name) || options->no_demangle ||
	    (flags & FRAME_KERNEL && !options->demangle_kernel))
		return name;
	struct str *plain = dict_put(&speller->demangled, name, &added);

	if (added) {
		SCOPED(buf_free) struct buf text = { 0 };

		demangle(&text, name, options->params);
		*plain = arena_copy(&speller->texts, buf_str(&text));
	}
	return *plain;
}

static void add_short_id(struct buf *out, struct str identity)
{
	if (elffile_is_build_id(identity))
		buf_add(out, (struct str){ identity.ptr, MIN(identity.len, SHORT_ID) });
	else
		buf_printf(out, "%08lx", crc32(0, (const Bytef *)identity.ptr, (uInt)identity.len));
}

struct str spell_sym(struct speller *speller, const struct place *place)
{
	const struct function *function = &place->function;
	struct str name = readable(speller, function->name, place->flags);
	struct buf *sym = &speller->sym;

	if (!function->size)
		return STR(STREAM_UNKNOWN);
	if (name.len && !function->source.len)
		return name;
	sym->len = 0;
	if (name.len) {
		buf_add(sym, name);
		buf_add_char(sym, '@');
		buf_add(sym, function->source);
	} else {
		buf_add_hex(sym, function->vaddr == NO_VADDR ? function->offset : function->vaddr);
		buf_add_char(sym, '@');
		add_short_id(sym, place->identity);
	}
	return buf_str(sym);
}

void spell_names(struct speller *speller, const struct place *place, struct buf *out)
{
	buf_add_char(out, '\t');
	escape_text(out, place->dso);
	buf_add_char(out, '\t');
	escape_text(out, spell_sym(speller, place));
	buf_add_char(out, '\t');
	if (place->function.size)
		buf_add_hex(out, place->symoff);
}

struct str spell_offset(struct speller *speller, const struct place *place, struct str otherwise)
{
	struct buf *text = &speller->location;

	if (!place->function.size)
		return otherwise;
	text->len = 0;
	buf_add(text, spell_sym(speller, place));
	buf_add_char(text, '+');
	buf_add_hex(text, place->symoff);
	return buf_str(text);
}

static struct str location(struct speller *speller, const struct place *place,
			   struct source_line line, struct str otherwise)
{
	struct buf *text = &speller->location;

	if (!line.file.len || !line.number)
		return spell_offset(speller, place, otherwise);
	text->len = 0;
	buf_add(text, line.file);
	buf_add_char(text, ':');
	buf_add_u64(text, line.number);
	return buf_str(text);
}

bool spell_branch_end(struct speller *speller, const struct place *place, struct source_line line,
		      struct buf *out)
{
	escape_frame_part(out, place->dso);
	buf_add_char(out, '`');
	escape_frame_part(out, spell_sym(speller, place));
	buf_add_char(out, '`');
	struct str where = location(speller, place, line, STR(""));

	escape_frame_part(out, where);
	return where.len;
}

void spell_lines(struct speller *speller, const struct place *place,
		 const struct source_place *source, struct buf *out)
{
	buf_add_char(out, '\t');
	escape_text(out, location(speller, place, source->line, STR(STREAM_UNKNOWN)));
	buf_add_char(out, '\t');
	escape_text(out, source->function_file.len ? source->function_file : STR(STREAM_UNKNOWN));
}

void spell_ids(const struct place *place, struct buf *out)
{
	buf_add_char(out, '\t');
	if (elffile_is_build_id(place->identity))
		buf_add(out, place->identity);
	buf_add_char(out, '\t');
	if (place->vaddr != NO_VADDR)
		buf_add_hex(out, place->vaddr);
}

void spell_frames(struct speller *speller, const struct place *place,
		  const struct source_place *source, struct buf *out)
{
	size_t count = speller->options->no_inline ? 0 : source->call_count;

	/* The frame at depth 0 is the innermost, and that at depth count the real function. */
	for (size_t depth = count + 1; depth--;) {
		struct frame frame = { place->dso, .flags = place->flags };

		if (speller->options->srcline)
			frame.location =
				location(speller, place,
					 depth ? source->calls[depth - 1].call_site : source->line,
					 STR(STREAM_UNKNOWN));
		if (depth == count) {
			frame.sym = spell_sym(speller, place);
		} else {
			frame.sym = readable(speller, source->calls[depth].name, place->flags);
			frame.flags |= FRAME_INLINED;
		}
		frame_write(out, &frame);
		buf_add_char(out, ';');
	}
}
