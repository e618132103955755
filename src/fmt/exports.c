/* -x and --json: a line for each record, as it arrives. */
#include "common/stage.h"
#include "fmt/formats.h"
#include "render/export.h"

/* Sections with the same columns make one table. */
static void write_header(struct export *export, const struct reader *reader, bool wanted,
			 struct buf *previous)
{
	SCOPED(buf_free) struct buf header = { 0 };

	export_header(export, &reader->columns, &header);
	if (str_equal(buf_str(&header), buf_str(previous)))
		return;
	if (previous->len)
		stage_warn("%s:%ju: the columns change here, so the output is more than one table; "
			   "name those that you need with -F",
			   reader->name, (uintmax_t)reader->lines.number);
	if (wanted)
		buf_add(&stage_output()->buf, buf_str(&header));
	previous->len = 0;
	buf_add(previous, buf_str(&header));
}

static void write_section(struct section *section, struct export *export, const struct look *look,
			  struct buf *header)
{
	const struct reader *reader = &section->input->reader;
	SCOPED(choice_free) struct choice choice = { 0 };
	struct writer *output = stage_output();
	struct err err;

	for (enum item item; section_next(section, &item);) {
		if (item == ITEM_RECORD) {
			export_record(export, &reader->fields, &output->buf);
			writer_commit(output);
		} else if (item == ITEM_META) {
			choice_take_meta(&choice, reader->fields.line);
			section_warn(section_notes(section));
		} else if (item == ITEM_COLUMNS) {
			if (!choice_settle(&choice, &reader->columns, look, NULL, &err))
				section_fail(section, &err);
			export_choose(export, &reader->columns, &choice);
			if (export->separator.ptr)
				write_header(export, reader, !look->no_header, header);
		}
	}
	section_warn(section_warnings(section));
}

void exports_run(struct section *section, const struct options *options)
{
	SCOPED(export_free)
	struct export export = {
		.guard = !options->no_guard,
		.to_terminal = options->look.screen_width,
	};
	SCOPED(buf_free) struct buf header = { 0 };

	if (options->format == FORMAT_SEPARATED)
		export.separator = buf_str(&options->separator);
	while (section_begin(section))
		write_section(section, &export, &options->look, &header);
}
