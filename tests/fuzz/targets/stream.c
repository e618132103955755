/* A record stream, through each renderer, and through a histogram that is rendered in turn.
 * The first byte chooses options. */
#include <unistd.h>

#include "../fuzz.h"
#include "hist/emit.h"
#include "hist/intake.h"
#include "render/caveats.h"
#include "render/export.h"
#include "render/flame.h"
#include "render/folded.h"
#include "render/listing.h"
#include "render/pprof.h"
#include "render/table.h"
#include "stream/meta.h"

static void start_over(struct reader *reader, int fd)
{
	lseek(fd, 0, SEEK_SET);
	reader_open(reader, fd, "input");
}

static bool next(struct reader *reader, enum item *item)
{
	struct err err;

	*item = reader_next(reader, &err);
	return *item != ITEM_EOF && *item != ITEM_FAILED;
}

static bool closes(enum item item)
{
	return item == ITEM_END || item == ITEM_ERROR || item == ITEM_CUT;
}

/* The rest of a section. False on failure. */
static bool draw_section(struct reader *reader, const struct look *look, struct buf *out)
{
	SCOPED(listing_free) struct listing listing = { .grid.look = look };
	SCOPED(caveats_free) struct caveats caveats = { 0 };
	SCOPED(buf_free) struct buf warnings = { 0 };
	SCOPED(summary_free) struct summary summary;
	bool is_histogram = reader->kind == STREAM_HISTOGRAM;
	struct err err;

	summary_init(&summary);
	for (enum item item = ITEM_SECTION; !closes(item);) {
		if (!next(reader, &item) ||
		    !(is_histogram ? summary_take(&summary, item, reader, look, &err)
				   : listing_take(&listing, item, reader, out, &err)))
			return false;
		caveats_take(&caveats, item, reader->fields.line);
		caveats.samples += item == ITEM_RECORD;
	}
	caveats_tell(&caveats, &warnings);
	if (is_histogram)
		return table_draw(&summary, look, buf_str(&warnings), NULL, out, &err);
	listing_draw(&listing, out);
	return true;
}

static void draw_tables(int fd, const struct look *look, struct buf *out)
{
	SCOPED(reader_close) struct reader reader;

	start_over(&reader, fd);
	for (enum item item; next(&reader, &item);)
		if (item == ITEM_SECTION && !draw_section(&reader, look, out))
			return;
}

static void export_first_section(int fd, const struct look *look, struct buf *out)
{
	SCOPED(export_free) struct export export = { .guard = true };
	SCOPED(choice_free) struct choice choice = { 0 };
	SCOPED(reader_close) struct reader reader;
	struct err err;

	if (look->colour)
		export.separator = STR(",");
	start_over(&reader, fd);
	for (enum item item; next(&reader, &item) && !closes(item);) {
		if (item == ITEM_RECORD) {
			export_record(&export, &reader.fields, out);
		} else if (item == ITEM_META) {
			choice_take_meta(&choice, reader.fields.line);
		} else if (item == ITEM_COLUMNS) {
			if (!choice_settle(&choice, &reader.columns, look, NULL, &err))
				return;
			export_choose(&export, &reader.columns, &choice);
		}
	}
}

static void draw_stacks(int fd, const struct look *look, struct buf *out)
{
	SCOPED(profile_free) struct profile profile;
	SCOPED(reader_close) struct reader reader;
	bool in_section = false;
	struct err err;

	profile_init(&profile);
	start_over(&reader, fd);
	for (enum item item; next(&reader, &item);) {
		if (in_section && !profile_take(&profile, item, &reader, look, &err))
			return;
		in_section = item == ITEM_SECTION || (in_section && !closes(item));
	}
	if (!profile.is_diff && look->hierarchy)
		pprof_write(&profile, STR(""), out, &err);
	struct paths paths =
		paths_sort(&profile, PATHS_BY_FILE | (look->colour ? PATHS_REVERSED : 0));

	array_each(path, &paths)
		folded_write(&profile, path, out);
	flame_draw(&profile, &paths, STR(""), out);
	array_free(&paths);
}

static void render(int fd, uint8_t options)
{
	SCOPED(buf_free) struct buf out = { 0 };
	struct look look = { .colour = options & 1,
			     .hierarchy = options & 2,
			     .show_samples = options & 4,
			     .screen_width = options & 8 ? 40 : 0 };

	draw_tables(fd, &look, &out);
	export_first_section(fd, &look, &out);
	draw_stacks(fd, &look, &out);
}

static bool add_up(int fd, struct hist *hist)
{
	SCOPED(reader_close) struct reader reader;
	SCOPED(intake_free) struct intake intake;
	bool in_section = false, has_columns = false;
	enum item item;
	struct err err;

	intake_init(&intake, hist);
	start_over(&reader, fd);
	while (next(&reader, &item)) {
		if ((item == ITEM_META && !intake_meta(&intake, reader.fields.line, &err)) ||
		    (item == ITEM_RECORD && !intake_record(&intake, &reader.fields, &err)) ||
		    (item == ITEM_COLUMNS &&
		     !intake_columns(&intake, reader.kind, &reader.columns, &err)))
			return false;
		if (in_section && closes(item) &&
		    !intake_close_section(&intake, item == ITEM_END ? reader.fields.line : STR("")))
			return false;
		in_section = item == ITEM_SECTION || (in_section && !closes(item));
		has_columns |= item == ITEM_COLUMNS;
	}
	return item == ITEM_EOF && has_columns;
}

static void write_histogram(struct hist *hist, uint8_t options, struct writer *writer)
{
	bool has_stacks = hist->has_stacks && !hist->lacks_stacks;
	struct report_spec spec = {
		.children = has_stacks && options & 1,
		.group = options & 2,
		.percent_limit = options & 4 ? 10 : 0,
		.graph = { has_stacks ? options % GRAPH_MODES : GRAPH_NONE, .threshold = 5,
			   .from_caller = options & 8 },
	};
	SCOPED(report_free) struct report report = { 0 };
	struct err err;

	if (!report_build(&report, hist, &spec, &err))
		return;
	meta_write_section(&writer->buf, STREAM_HISTOGRAM);
	emit_origin(hist, &writer->buf);
	emit_report(&report, writer);
	quality_write_end(&hist->quality, &writer->buf);
}

void fuzz(struct str input)
{
	static const char *const keys[][2] = {
		{ "dso", "sym" },    { "comm", "stack" }, { "pid", "time" }, { "host", "date" },
		{ "socket", "tid" }, { "sym", "comm" },	  { "scope" },	     { "sym" },
	};

	if (!input.len)
		return;
	uint8_t options = (uint8_t)input.ptr[0];
	AUTO_CLOSE int in = fuzz_file((struct str){ input.ptr + 1, input.len - 1 });
	AUTO_CLOSE int out = fuzz_file(STR(""));
	struct writer writer = { .fd = out };
	struct hist_spec spec = { .keeps_paths = options & 16,
				  .stack_rules.max_frames = STREAM_MAX_FRAMES };
	struct hist hist;

	render(in, options);
	for (size_t i = 0; i < COUNT_OF(*keys) && keys[options >> 5][i]; i++)
		array_push(&spec.keys, (char *)keys[options >> 5][i]);
	hist_init(&hist, &spec);
	if (add_up(in, &hist))
		write_histogram(&hist, spec.keeps_paths ? options : 0, &writer);
	fuzz_check_stream(&writer);
	render(out, options);
	hist_free(&hist);
	array_free(&spec.keys);
}
