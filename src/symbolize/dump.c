#include "dump.h"

#include "stream/escape.h"
#include "stream/frame.h"
#include "stream/meta.h"

/* What the rows of one table share. */
struct table {
	struct section *section;
	struct place place;
	struct str origin;
};

void dump_begin(struct buf *out)
{
	static const struct {
		const char *name;
		enum column_type type;
	} table[] = {
		{ "dso", COLUMN_TEXT }, { "start", COLUMN_HEX },     { "size", COLUMN_INT },
		{ "sym", COLUMN_TEXT }, { "build_id", COLUMN_TEXT }, { "origin", COLUMN_TEXT },
	};
	SCOPED(columns_free) struct columns columns = { 0 };

	for (size_t i = 0; i < COUNT_OF(table); i++)
		columns_add(&columns, table[i].name, table[i].type);
	meta_write_section(out, STREAM_TABLE);
	columns_write(&columns, out);
}

static void write_row(const struct function *function, void *context)
{
	struct table *table = context;
	struct section *section = table->section;
	struct buf *out = &section->output->buf;

	table->place.function = *function;
	escape_text(out, table->place.dso);
	buf_add_char(out, '\t');
	buf_add_hex(out, function->vaddr == NO_VADDR ? function->offset : function->vaddr);
	buf_add_char(out, '\t');
	buf_add_u64(out, function->size);
	buf_add_char(out, '\t');
	escape_text(out, spell_sym(&section->speller, &table->place));
	buf_add_char(out, '\t');
	if (elffile_is_build_id(table->place.identity))
		buf_add(out, table->place.identity);
	buf_add_char(out, '\t');
	escape_text(out, table->origin);
	writer_end_line(section->output);
}

static void write_given(struct table table, const struct given *given)
{
	struct place place = table.place;

	table.origin = STR("stream");
	for (size_t i = 0; i < given->ranges.count; i++) {
		const struct range *range = ranges_at(&given->ranges, i);
		const struct given_function *function = range->owner;

		table.place = place;
		if (function->dso.len && !str_equal(function->dso, place.dso))
			table.place = (struct place){ function->dso, .flags = place.flags };
		write_row(&function->function, &table);
	}
}

static void write_build(struct table table, const struct build *build)
{
	if (!build || !build->binary)
		return;
	table.origin = str_of(build->path);
	table.place.identity = str_of(build->identity.text);
	binary_each_function(build->binary, write_row, &table);
}

static void write_kallsyms(struct table table, const struct kallsyms *kallsyms)
{
	struct place proper = table.place;
	struct kernel_symbol symbol = { 0 };

	table.origin = str_of(table.section->options->kallsyms_path ?: "perf's build-id cache");
	array_each(line, &kallsyms->lines) {
		if (line->start == symbol.start || !kallsyms_find(kallsyms, line->start, &symbol))
			continue;
		table.place = symbol.module.len
				      ? (struct place){ symbol.module, .flags = FRAME_KERNEL }
				      : proper;
		write_row(&(struct function){ symbol.name, .size = symbol.size,
					      .vaddr = symbol.start },
			  &table);
	}
}

void dump_jit(struct section *section, const struct space *space)
{
	write_given((struct table){ section, { STR("[jit]") } }, &space->jit);
}

void dump_tables(struct section *section)
{
	struct kernel *kernel = &section->kernel;
	struct table table = { section };

	dict_each(struct file *, each, &section->files.by_mapping) {
		struct file *file = *each;

		if (!file->was_hit)
			continue;
		table.place = (struct place){ file->dso, file->identity };
		write_given(table, &file->names->given);
		if (file->build && file_binary(file, &section->builds))
			write_build(table, file->build);
	}
	if (!kernel->was_hit)
		return;
	table.place = (struct place){ STR(STREAM_KERNEL_DSO), buf_str(&kernel->build_id),
				      .flags = FRAME_KERNEL };
	write_given(table, &kernel->given);
	write_build(table, kernel->image);
	if (kernel->kallsyms.table)
		write_kallsyms(table, kernel->kallsyms.table);
}
