#include "pmu-annotate/table.h"

#include <errno.h>

#include "binary/demangle.h"
#include "common/stage.h"
#include "pmu-annotate/sources.h"
#include "stream/escape.h"
#include "stream/meta.h"

/* An instruction or a source line. */
struct row {
	struct str text; /* the fields after sym, each after a TAB */
	struct amount amount; /* of the event at hand */
};

struct block {
	struct table *table;
	const struct hot_function *function;
	const struct image *image;
	struct disassembly instructions;
	ARRAY(struct row) rows;
	size_t *row_of; /* for each instruction */
	struct arena texts;
	struct buf text, scratch;
};

static void block_free(struct block *block)
{
	disassembly_free(&block->instructions);
	array_free(&block->rows);
	free(block->row_of);
	arena_free(&block->texts);
	buf_free(&block->text);
	buf_free(&block->scratch);
}

void table_init(struct table *table, const struct options *options, struct profile *profile)
{
	*table = (struct table){ options, profile, DICT_OF(struct source_file) };
}

void table_write_header(const struct table *table, struct buf *out)
{
	const struct options *options = table->options;
	bool by_line = options->by_line;
	const struct {
		const char *name;
		enum column_type type;
		bool is_there;
	} all[] = {
		{ "share", COLUMN_REAL, true },
		{ "samples", COLUMN_INT, true },
		{ "period", COLUMN_INT, true },
		{ "event", COLUMN_TEXT, true },
		{ "dso", COLUMN_TEXT, true },
		{ "sym", COLUMN_TEXT, true },
		{ "address", COLUMN_HEX, !by_line },
		{ "symoff", COLUMN_HEX, !by_line },
		{ "text", COLUMN_TEXT, !by_line },
		{ "target", COLUMN_TEXT, !by_line },
		{ "bytes", COLUMN_TEXT, options->raw_bytes },
		{ "srcline", COLUMN_TEXT, by_line || options->source },
		{ "inlined", COLUMN_TEXT, !by_line && options->source },
		{ "source", COLUMN_TEXT, options->source },
	};
	SCOPED(columns_free) struct columns columns = { 0 };

	buf_printf(out, "#annotate\tby=%s\n", by_line ? "line" : "instruction");
	for (size_t i = 0; i < COUNT_OF(all); i++)
		if (all[i].is_there)
			columns_add(&columns, all[i].name, all[i].type);
	columns_write(&columns, out);
}

/* Moves what has been put in scratch into the row's next field. */
static void end_field(struct block *block)
{
	buf_add_char(&block->text, '\t');
	escape_text(&block->text, buf_str(&block->scratch));
	block->scratch.len = 0;
}

static void end_row(struct block *block)
{
	array_push(&block->rows, (struct row){ arena_copy(&block->texts, buf_str(&block->text)) });
	block->text.len = 0;
}

static void add_srcline(struct block *block, struct source_line line)
{
	if (line.file.len)
		buf_printf(&block->scratch, "%.*s:%u", STR_ARG(str_basename(line.file)),
			   line.number);
	end_field(block);
}

static void review_source(struct block *block, const struct source_file *file)
{
	struct file_state built = elffile_state(binary_fd(block->image->binary));

	if (!file->is_found)
		stage_note("no source at %s; --prefix and --prefix-strip find it elsewhere",
			   file->path);
	/* A copy found by --prefix has the date of its copying. */
	if (file->modified_ns <= built.modified_ns || block->table->options->prefix)
		return;
	AUTO_FREE char *note = xasprintf("%s is newer than %s, so its lines may have moved",
					 file->path, block->image->path);

	quality_note(&block->table->profile->quality, note);
}

static void add_source(struct block *block, struct source_line line)
{
	struct dict *sources = &block->table->sources;
	size_t known = sources->values.count;

	if (line.file.len) {
		const struct source_file *file =
			sources_get(sources, line.file, block->table->options);

		if (sources->values.count > known)
			review_source(block, file);
		buf_add(&block->scratch, source_file_line(file, line.number));
	}
	end_field(block);
}

static struct source_place place_of(const struct block *block, uint64_t address)
{
	struct source_place place = { 0 };
	struct err never;

	if (block->image->lines)
		debuginfo_find(block->image->lines, address, true, &place, &never);
	return place;
}

static void add_instruction(struct block *block, const struct instruction *instruction)
{
	const struct options *options = block->table->options;

	buf_add_hex(&block->scratch, instruction->address);
	end_field(block);
	buf_add_hex(&block->scratch, instruction->address - block->instructions.items[0].address);
	end_field(block);
	buf_add(&block->scratch, instruction->text);
	end_field(block);
	if (instruction->has_target)
		image_name(block->image, instruction->target, &block->scratch);
	end_field(block);
	if (options->raw_bytes) {
		for (size_t i = 0; i < instruction->bytes.len; i++)
			buf_printf(&block->scratch, "%s%02x", i ? " " : "",
				   (unsigned char)instruction->bytes.ptr[i]);
		end_field(block);
	}
	if (options->source) {
		struct source_place place = place_of(block, instruction->address);

		add_srcline(block, place.line);
		if (place.call_count)
			demangle(&block->scratch, place.calls[0].name, false);
		end_field(block);
		add_source(block, place.line);
	}
	block->row_of[block->rows.count] = block->rows.count;
	end_row(block);
}

struct placed {
	struct source_line line;
	size_t instruction;
};

static int compare_lines(const void *left, const void *right)
{
	const struct source_line *a = left, *b = right;

	return COMPARE(!a->file.len, !b->file.len) ?: str_compare(a->file, b->file) ?: COMPARE(a->number, b->number);
}

static void add_lines(struct block *block)
{
	size_t count = block->instructions.count;
	AUTO_FREE struct placed *all = xcalloc(count, sizeof *all);

	for (size_t i = 0; i < count; i++) {
		struct source_place place = place_of(block, block->instructions.items[i].address);

		all[i] = (struct placed){ place.call_count
						  ? place.calls[place.call_count - 1].call_site
						  : place.line,
					  i };
		all[i].line.file = arena_copy(&block->texts, all[i].line.file);
	}
	qsort(all, count, sizeof *all, compare_lines);
	for (size_t i = 0; i < count; i++) {
		if (!i || compare_lines(&all[i - 1], &all[i])) {
			add_srcline(block, all[i].line);
			if (block->table->options->source)
				add_source(block, all[i].line);
			end_row(block);
		}
		block->row_of[all[i].instruction] = block->rows.count - 1;
	}
}

static int compare_to_instruction(const void *key, const void *item)
{
	const struct instruction *instruction = item;
	uint64_t address = *(const uint64_t *)key;

	return address < instruction->address
		       ? -1
		       : address - instruction->address >= instruction->bytes.len;
}

static void spread(struct block *block, const struct profile_event *event)
{
	const struct disassembly *all = &block->instructions;

	array_each(row, &block->rows)
		row->amount = (struct amount){ 0 };
	array_each(hit, &block->function->hits) {
		uint64_t address = all->items[0].address + (*hit)->symoff;
		const struct instruction *found = bsearch(&address, all->items, all->count,
							  sizeof *found, compare_to_instruction);

		if (found && (*hit)->event == event)
			amount_add(&block->rows.items[block->row_of[found - all->items]].amount,
				   (*hit)->amount);
	}
}

static void write_event(struct block *block, const struct profile_event *event, struct amount total)
{
	const struct hot_function *function = block->function;
	struct str name = dict_key(&block->table->profile->events, event);
	struct buf *out = &block->table->records;

	buf_printf(out, "#function\tevent=%s\tdso=%s\tsym=%s", name.ptr, function->dso.ptr,
		   function->sym.ptr);
	meta_add_text(out, "path", str_of(block->image->path));
	meta_add_u64(out, "samples", total.samples);
	meta_add_key(out, "period");
	weight_write(out, total.period);
	meta_add_key(out, "overhead");
	weight_write_real(out, weight_percent(total.period, event->total.period));
	meta_add_text(out, "disassembler", str_of(disassembler_names[block->instructions.by]));
	meta_end(out);
	spread(block, event);
	array_each(row, &block->rows) {
		weight_write_real(out, weight_percent(row->amount.period, total.period));
		buf_add_char(out, '\t');
		buf_add_u64(out, row->amount.samples);
		buf_add_char(out, '\t');
		weight_write(out, row->amount.period);
		buf_printf(out, "\t%s\t%s\t%s%s\n", name.ptr, function->dso.ptr, function->sym.ptr,
			   row->text.ptr);
	}
}

static bool decode(struct block *block, const struct code *code, struct err *err)
{
	const char *sym = block->function->sym.ptr;
	SCOPED(buf_free) struct buf passed_over = { 0 };
	bool decoded = disassemble(&block->table->options->disasm, code, &block->instructions,
				   &passed_over);
	const char *by = disassembler_names[block->instructions.by];

	if (!decoded)
		return fail(err, ENOEXEC, "%sso no disassembler can serve", buf_text(&passed_over));
	if (block->table->options->verbose)
		stage_warn("%s: %sdisassembled by %s", sym, buf_text(&passed_over), by);
	if (block->instructions.bad_count) {
		AUTO_FREE char *note = xasprintf(
			"%s cannot decode all of %s, so the instructions after a (bad) one may be wrong",
			by, sym);

		quality_note(&block->table->profile->quality, note);
	}
	return true;
}

bool table_add(struct table *table, const struct hot_function *function, const struct image *image,
	       const struct code *code, struct err *err)
{
	SCOPED(block_free) struct block block = { table, function, image };

	if (table->options->by_line && !image->lines)
		return fail(
			err, ENODATA,
			"--lines needs debug info, and %s has none; build it with -g, or install its debug package",
			image->path);
	if (!decode(&block, code, err))
		return false;
	block.row_of = xcalloc(block.instructions.count, sizeof *block.row_of);
	if (table->options->by_line)
		add_lines(&block);
	else
		array_each(instruction, &block.instructions)
			add_instruction(&block, instruction);
	dict_each(struct profile_event, event, &table->profile->events) {
		struct amount total = profile_amount(function, event);

		if (total.samples)
			write_event(&block, event, total);
	}
	return true;
}
