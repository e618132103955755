#include "render/listing.h"

#include "base/num.h"
#include "render/heading.h"
#include "render/plain.h"
#include "render/text.h"
#include "stream/meta.h"

#define DIFF_COLUMNS "baseline,new,delta,ratio,change,noise,verdict"
#define COUNTS_DIFF_COLUMNS "baseline,new,unit,ratio,change,noise,verdict,event"

enum style {
	STYLE_PLAIN,
	STYLE_STACK,
	STYLE_COUNT,
	STYLE_SECONDS,
	STYLE_SHARE,
	STYLE_CHANGE,
	STYLE_NOISE,
	STYLE_RATIO,
	STYLE_VERDICT,
};

struct listing_format {
	const char *name;
	enum style style;
};

static const struct listing_format count_formats[] = {
	{ "time", STYLE_SECONDS },
	{ "count", STYLE_COUNT },
	{ 0 },
};

/* What a count is made from, which its status sums up. */
static const char *const count_details[] = { "raw", "enabled", "running" };

static const struct listing_format diff_formats[] = {
	{ "baseline", STYLE_SHARE },   { "new", STYLE_SHARE },
	{ "delta", STYLE_CHANGE },     { "ratio", STYLE_RATIO },
	{ "change", STYLE_CHANGE },    { "noise", STYLE_NOISE },
	{ "verdict", STYLE_VERDICT },  { "base_weight", STYLE_COUNT },
	{ "new_weight", STYLE_COUNT }, { 0 },
};

static bool compares_counts(const struct listing *listing)
{
	return str_is(meta_get(buf_str(&listing->diff), "counts"), "1");
}

static struct listing_format format_of(const struct listing *listing, enum stream_kind kind,
				       const char *name)
{
	const struct listing_format *known = listing->diff.len	     ? diff_formats
					     : kind == STREAM_COUNTS ? count_formats
								     : NULL;

	if (compares_counts(listing) &&
	    (!strcmp(name, "baseline") || !strcmp(name, "new") || !strcmp(name, "delta")))
		return (struct listing_format){ .style = STYLE_COUNT };
	for (; known && known->name; known++)
		if (strcmp(known->name, name) == 0)
			return *known;
	return (struct listing_format){ .style =
						strcmp(name, "stack") ? STYLE_PLAIN : STYLE_STACK };
}

static void add_columns(struct listing *listing, const struct reader *reader)
{
	array_each(index, &listing->choice.shown) {
		const struct column *column = &reader->columns.items[*index];
		SCOPED(buf_free) struct buf title = { 0 };

		bool is_name =
			choice_is_key(&listing->choice, *index) || reader->kind == STREAM_SAMPLES;

		text_add_name(&title, str_of(column->name));
		grid_add_column(&listing->grid, buf_str(&title),
				column->type != COLUMN_TEXT ? GRID_NUMBER
				: is_name		    ? GRID_NAME
							    : GRID_TEXT)
			->only_if_used =
			listing->choice.is_default && reader->kind == STREAM_COUNTS;
	}
}

static bool take_columns(struct listing *listing, const struct reader *reader, struct err *err)
{
	const struct columns *columns = &reader->columns;

	if (!choice_settle(&listing->choice, columns, listing->grid.look,
			   compares_counts(listing) ? COUNTS_DIFF_COLUMNS
			   : listing->diff.len	    ? DIFF_COLUMNS
						    : NULL,
			   err))
		return false;
	for (size_t i = 0; i < COUNT_OF(count_details); i++)
		if (reader->kind == STREAM_COUNTS && listing->choice.is_default)
			choice_hide(&listing->choice, columns_find(columns, count_details[i]));
	listing->stack = reader->kind == STREAM_SAMPLES && listing->choice.is_default
				 ? columns_find(columns, "stack")
				 : -1;
	choice_hide(&listing->choice, listing->stack);
	listing->formats = xcalloc(columns->count, sizeof *listing->formats);
	for (size_t i = 0; i < columns->count; i++)
		listing->formats[i] = format_of(listing, reader->kind, columns->items[i].name);
	add_columns(listing, reader);
	return true;
}

static void add_number(struct buf *out, const struct listing_format *format, double number)
{
	if (format->style == STYLE_SECONDS) {
		text_add_decimal(out, number, 3);
	} else if (format->style == STYLE_COUNT) {
		text_add_amount(out, number, STR(""));
	} else if (format->style == STYLE_RATIO) {
		text_add_decimal(out, number, 2);
		buf_add_char(out, 'x');
	} else if (format->style == STYLE_CHANGE) {
		text_add_change(out, number);
	} else {
		buf_add_text(out, format->style == STYLE_NOISE ? "±" : "");
		text_add_share(out, number, 100);
	}
}

static enum colour add_value(struct buf *out, const struct listing_format *format, struct str value)
{
	double number;

	if (format->style == STYLE_STACK)
		text_add_stack(out, value);
	else if (format->style == STYLE_COUNT && value.len && !memchr(value.ptr, '.', value.len))
		text_add_grouped(out, value);
	else if (format->style != STYLE_PLAIN && num_parse_real(value, &number))
		add_number(out, format, number);
	else
		text_add_name(out, value);
	if (format->style != STYLE_VERDICT)
		return COLOUR_NONE;
	return str_is(value, "grew") || str_is(value, "new") ? COLOUR_RED : COLOUR_GREEN;
}

/* Innermost first, as a debugger has them. */
static void add_backtrace(struct buf *out, struct str stack)
{
	for (const char *end = stack.ptr + stack.len; end > stack.ptr;) {
		const char *cut = memrchr(stack.ptr, ';', (size_t)(end - stack.ptr));

		buf_add(out, STR("        "));
		text_add_frame(out, str_between(cut ? cut + 1 : stack.ptr, end));
		buf_add_char(out, '\n');
		end = cut ?: stack.ptr;
	}
}

static void take_record(struct listing *listing, const struct fields *fields)
{
	struct grid *grid = &listing->grid;
	bool is_plain = plain_record(fields->line, 0, 0);

	array_each(column, &listing->choice.shown) {
		const struct listing_format *format = &listing->formats[*column];
		struct str value = fields_get(fields, *column);

		if (is_plain && format->style == STYLE_PLAIN) {
			plain_copy(&grid->text, value);
			grid_end_sized_cell(grid, value.len, COLOUR_NONE);
		} else {
			grid_end_cell(grid, add_value(&grid->text, format, value));
		}
	}
	if (listing->stack >= 0)
		add_backtrace(&grid->text, fields_get(fields, listing->stack));
	grid_end_row(grid);
}

/* Finishes the table so far, and starts one under this #total or #function line. */
static void draw_heading(struct listing *listing, struct str line, struct buf *out)
{
	SCOPED(buf_free) struct buf lines = { 0 };

	if (listing->grid.cells.count) {
		listing_draw(listing, out);
		buf_add_text(out, listing->grid.look->no_header ? "" : "\n");
	}
	if (listing->diff.len)
		heading_tell_change(buf_str(&listing->diff), line, &lines);
	else
		annotation_tell_function(&listing->annotation, line, &lines);
	grid_draw_comment(listing->grid.look, buf_str(&lines), COLOUR_NONE, out);
	grid_restart(&listing->grid);
}

static void take_diff(struct listing *listing, struct str line, struct buf *out)
{
	SCOPED(buf_free) struct buf lines = { 0 };

	buf_add(&listing->diff, line);
	listing->grid.commented = true;
	heading_tell_sides(line, &lines);
	grid_draw_comment(listing->grid.look, buf_str(&lines), COLOUR_NONE, out);
}

static void take_meta(struct listing *listing, struct str line, bool in_header, struct buf *out)
{
	struct str name = meta_name(line);

	if (in_header && str_is(name, "diff"))
		take_diff(listing, line, out);
	else if (in_header && str_is(name, "annotate"))
		listing->from_annotate = listing->grid.commented = true;
	else if (listing_is_report(listing) &&
		 str_is(name, listing->diff.len ? "total" : "function"))
		draw_heading(listing, line, out);
	choice_take_meta(&listing->choice, line);
}

bool listing_take(struct listing *listing, enum item item, const struct reader *reader,
		  struct buf *out, struct err *err)
{
	if (item == ITEM_RECORD && listing->is_annotation)
		annotation_add(&listing->annotation, &reader->fields, &listing->grid);
	else if (item == ITEM_RECORD)
		take_record(listing, &reader->fields);
	else if (item == ITEM_META)
		take_meta(listing, reader->fields.line, !reader->columns.count, out);
	if (item != ITEM_COLUMNS)
		return true;
	listing->is_annotation =
		listing->from_annotate && !listing->grid.look->fields &&
		annotation_begin(&listing->annotation, &reader->columns, &listing->grid);
	return listing->is_annotation || take_columns(listing, reader, err);
}

void listing_draw(struct listing *listing, struct buf *out)
{
	if (listing->grid.cells.count)
		grid_draw(&listing->grid, out);
}

void listing_free(struct listing *listing)
{
	grid_free(&listing->grid);
	choice_free(&listing->choice);
	free(listing->formats);
	buf_free(&listing->diff);
	annotation_free(&listing->annotation);
}
