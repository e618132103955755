/* symbolize: names the addresses in a stream of samples. */
#include "common/stage.h"
#include "dump.h"
#include "metadata.h"
#include "sample.h"
#include "stream/meta.h"

static void pass_on(const struct section *section)
{
	if (!section->options->dump)
		writer_line(section->output, input_line(section->input));
}

static void open_section(struct section *section)
{
	enum stream_kind kind = section->input->reader.kind;

	/* The last section has failed, and must not look as if it had been cut off here. */
	if (section->has_failed && !section->options->dump)
		stage_write_error(buf_str(&section->input->error));
	section->has_failed = false;
	section->is_open = kind == STREAM_SAMPLES;
	if (!section->options->dump)
		meta_write_section(&section->output->buf, kind);
	else if (!section->is_open)
		input_fail(section->input,
			   "--dump-symtab needs samples, and this is a stream of the kind \"%s\"",
			   stream_kind_names[kind]);
}

static void take_columns(struct section *section)
{
	const struct columns *columns = &section->input->reader.columns;
	struct err err;

	if (!section->is_open)
		columns_write(columns, &section->output->buf);
	else if (!layout_plan(&section->layout, columns, section->options, &section->output->buf,
			      &err))
		input_fail(section->input, "%s", err.text);
}

static void take_item(struct section *section, enum item item)
{
	switch (item) {
	case ITEM_SECTION:
		open_section(section);
		break;
	case ITEM_COLUMNS:
		take_columns(section);
		break;
	case ITEM_META:
		if (section->is_open)
			metadata_take(section, input_line(section->input));
		pass_on(section);
		break;
	case ITEM_RECORD:
		pass_on(section);
		break;
	case ITEM_END:
		section_close(section);
		pass_on(section);
		break;
	case ITEM_ERROR:
	case ITEM_CUT:
		section->has_failed = true;
		section_close(section);
		break;
	default:
		peek_drained(&section->ahead.peek);
	}
}

int main(int argc, char **argv)
{
	static struct options options;
	static struct input input;
	static struct section section;

	stage_init("symbolize");
	stage_writes_records(STREAM_SAMPLES);
	options_parse(&options, argc, argv);
	input_open(&input, options.paths);
	section_init(&section, &options, &input);
	if (options.dump)
		dump_begin(&section.output->buf);
	for (enum item item; (item = input_next(&input)) != ITEM_EOF;) {
		if (item == ITEM_RECORD && section.is_open &&
		    (item = sample_name_run(&section)) == ITEM_EOF)
			break;
		take_item(&section, item);
	}
	if (options.dump && !input.incomplete)
		writer_line(section.output, STR("#end"));
	sources_close(&section.sources);
	input_finish(&input);
}
