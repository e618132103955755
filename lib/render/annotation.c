#include "render/annotation.h"

#include "base/num.h"
#include "render/text.h"
#include "render/value.h"
#include "stream/escape.h"
#include "stream/meta.h"

#define INDENT "    "

bool annotation_begin(struct annotation *annotation, const struct columns *columns,
		      struct grid *grid)
{
	typeof(annotation->at) at = {
		columns_find(columns, "share"),
		grid->look->show_samples ? columns_find(columns, "samples") : -1,
		grid->look->show_period ? columns_find(columns, "period") : -1,
		columns_find(columns, "address"),
		columns_find(columns, "bytes"),
		columns_find(columns, "text"),
		columns_find(columns, "target"),
		columns_find(columns, "srcline"),
		columns_find(columns, "inlined"),
		columns_find(columns, "source"),
	};

	if (at.share < 0 || (at.text < 0 ? at.srcline < 0 : at.address < 0))
		return false;
	annotation->at = at;
	grid_add_column(grid, STR("Share"), GRID_NUMBER);
	if (at.samples >= 0)
		grid_add_column(grid, STR("Samples"), GRID_NUMBER);
	if (at.period >= 0)
		grid_add_column(grid, STR("Period"), GRID_NUMBER);
	if (at.text < 0) {
		grid_add_column(grid, STR("Source:Line"), GRID_NAME);
		grid_add_column(grid, STR("Source"), GRID_TEXT)->only_if_used = true;
		return true;
	}
	grid_add_column(grid, STR("Address"), GRID_NUMBER);
	if (at.bytes >= 0)
		grid_add_column(grid, STR("Bytes"), GRID_TEXT);
	grid_add_column(grid, STR("Instruction"), GRID_TEXT);
	return true;
}

void annotation_tell_function(struct annotation *annotation, struct str line, struct buf *lines)
{
	uint64_t samples = 0;
	double overhead = 0;

	annotation->last_srcline.len = annotation->hottest_row = 0;
	annotation->largest_share = 0;
	meta_get_u64(line, "samples", &samples);
	num_parse_real(meta_get(line, "overhead"), &overhead);
	text_add_name(lines, meta_get(line, "sym"));
	buf_add(lines, STR(" in "));
	text_add_name(lines, meta_get(line, "dso"));
	buf_add(lines, STR(": "));
	text_add_count(lines, samples, "sample");
	buf_add(lines, STR(", "));
	text_add_share(lines, overhead, 100);
	buf_add(lines, STR(" of "));
	text_add_name(lines, meta_get(line, "event"));
	buf_add_char(lines, '\n');
}

/* Source code is full of TABs, which are layout there and not data. */
static void add_source(struct buf *out, struct str spelt, bool keep_indent)
{
	SCOPED(buf_free) struct buf bytes = { 0 };

	escape_decode(&bytes, spelt);
	struct str rest = keep_indent ? buf_str(&bytes) : str_trim(buf_str(&bytes));

	for (struct str part; str_split(&rest, '\t', &part);) {
		escape_message(out, part);
		buf_add_text(out, rest.ptr ? INDENT : "");
	}
}

static void add_source_row(struct annotation *annotation, const struct fields *fields,
			   struct grid *grid)
{
	struct str srcline = value_of(fields, annotation->at.srcline);
	struct str inlined = value_of(fields, annotation->at.inlined);
	struct str source = value_of(fields, annotation->at.source);

	if (!srcline.len || str_equal(srcline, buf_str(&annotation->last_srcline)))
		return;
	annotation->last_srcline.len = 0;
	buf_add(&annotation->last_srcline, srcline);
	while (grid->next_column + 1 < grid->columns.count)
		grid_end_cell(grid, COLOUR_NONE);
	text_add_name(&grid->text, srcline);
	if (inlined.len) {
		buf_add(&grid->text, STR(" (in "));
		text_add_name(&grid->text, inlined);
		buf_add_char(&grid->text, ')');
	}
	buf_add_text(&grid->text, source.len ? "  " : "");
	add_source(&grid->text, source, false);
	grid_end_cell(grid, COLOUR_BOLD);
	grid_end_row(grid);
}

static void add_cell(struct grid *grid, const struct fields *fields, int column, bool shown,
		     enum colour colour)
{
	if (column < 0)
		return;
	if (shown)
		text_add_name(&grid->text, fields_get(fields, column));
	grid_end_cell(grid, colour);
}

void annotation_add(struct annotation *annotation, const struct fields *fields, struct grid *grid)
{
	const typeof(annotation->at) *at = &annotation->at;
	struct str target = value_of(fields, at->target);
	double share = 0;

	num_parse_real(fields_get(fields, at->share), &share);
	if (share < grid->look->least_share)
		return;
	enum colour colour = grid_colour_of_share(share);

	if (at->text >= 0)
		add_source_row(annotation, fields, grid);
	if (share > annotation->largest_share) {
		annotation->largest_share = share;
		annotation->hottest_row = grid->cells.count / (grid->columns.count + 1);
	}
	/* Cold rows stay blank, so that the eye finds the others. */
	if (share > 0)
		text_add_share(&grid->text, share, 100);
	grid_end_cell(grid, colour);
	add_cell(grid, fields, at->samples, share > 0, COLOUR_NONE);
	add_cell(grid, fields, at->period, share > 0, COLOUR_NONE);
	if (at->text < 0) {
		add_cell(grid, fields, at->srcline, true, COLOUR_NONE);
		add_source(&grid->text, value_of(fields, at->source), true);
	} else {
		add_cell(grid, fields, at->address, true, COLOUR_NONE);
		add_cell(grid, fields, at->bytes, true, COLOUR_NONE);
		buf_add_text(&grid->text, annotation->last_srcline.len ? INDENT : "");
		text_add_name(&grid->text, fields_get(fields, at->text));
		buf_add_text(&grid->text, target.len ? " <" : "");
		text_add_name(&grid->text, target);
		buf_add_text(&grid->text, target.len ? ">" : "");
	}
	grid_end_cell(grid, colour);
	grid_end_row(grid);
}

void annotation_free(struct annotation *annotation)
{
	buf_free(&annotation->last_srcline);
}
