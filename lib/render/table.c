#include "render/table.h"

#include "base/num.h"
#include "render/grid.h"
#include "render/heading.h"
#include "render/outline.h"
#include "render/text.h"
#include "stream/meta.h"

enum { INDENT = 3 };

enum style { STYLE_PLAIN, STYLE_SHARE, STYLE_SUM, STYLE_SYMBOL, STYLE_TASK, STYLE_STACK };

static const struct known_column {
	const char *name, *title;
	enum style style;
} known_columns[] = {
	{ "overhead", "Overhead", STYLE_SHARE },
	{ "children", "Children", STYLE_SHARE },
	{ "overhead_sys", "sys", STYLE_SHARE },
	{ "overhead_us", "usr", STYLE_SHARE },
	{ "samples", "Samples", STYLE_SUM },
	{ "period", "Period", STYLE_SUM },
	{ "sym", "Symbol", STYLE_SYMBOL },
	{ "pid", "Pid", STYLE_TASK },
	{ "tid", "Tid", STYLE_TASK },
	{ "stack", "Stack", STYLE_STACK },
	{ "comm", "Command" },
	{ "dso", "Shared Object" },
	{ "cpu", "CPU" },
	{ "socket", "Socket" },
	{ "mode", "Mode" },
	{ "host", "Host" },
	{ "date", "Date" },
	{ "time", "Time" },
	{ "parent", "Parent" },
	{ "srcline", "Source:Line" },
	{ "srcfile", "Source File" },
	{ "dso_from", "Source Shared Object" },
	{ "dso_to", "Target Shared Object" },
	{ "sym_from", "Source Symbol" },
	{ "sym_to", "Target Symbol" },
	{ "srcline_from", "From Source:Line" },
	{ "srcline_to", "To Source:Line" },
	{ "symbol_daddr", "Data Symbol" },
	{ "dso_daddr", "Data Object" },
	{ "symbol_iaddr", "Code Symbol" },
};

/* One column of the table. */
struct slot {
	int column; /* of the summary, or -1 for the tree of all keys */
	int event; /* whose figure it is, or -1 for a key */
	bool has_bar;
};

struct table {
	struct summary *summary;
	const struct look *look;
	struct summary_event *const *events;
	size_t event_count, lead;
	struct known_column *formats; /* one for each column of the summary */
	ARRAY(struct slot) slots;
	int sys, us, dso, mode; /* columns, or -1 */
	bool is_live; /* sums have faded into fractions, which are not worth showing */
	struct grid grid;
	struct table_part *part; /* NULL for all tables */
};

static struct known_column format_of(const struct summary *summary, int column)
{
	struct known_column format = { .title = summary->columns.items[column].name };
	bool is_key = choice_is_key(&summary->choice, column);

	for (size_t i = 0; i < COUNT_OF(known_columns); i++) {
		const struct known_column *known = &known_columns[i];

		if (strcmp(known->name, summary->columns.items[column].name) == 0 &&
		    is_key != (known->style == STYLE_SHARE || known->style == STYLE_SUM))
			format = *known;
	}
	if (format.style == STYLE_TASK &&
	    (!summary->comms.values.count || columns_find(&summary->columns, "comm") >= 0))
		format.style = STYLE_PLAIN;
	return format;
}

static void add_title(const struct table *table, int column, struct buf *title)
{
	const struct summary *summary = table->summary;
	struct str name = str_of(summary->columns.items[column].name);
	struct str weight = meta_get(summary->view, "weight");

	if (str_is(name, "overhead") && columns_find(&summary->columns, "children") >= 0)
		buf_add(title, STR("Self"));
	else if (str_is(name, "period") && weight.len)
		text_add_name(title, weight);
	else
		text_add_name(title, str_of(table->formats[column].title));
	if (table->formats[column].style == STYLE_TASK)
		buf_add(title, STR(":Command"));
}

static enum grid_kind kind_of(const struct table *table, int column)
{
	bool has_comm = table->formats[column].style == STYLE_TASK;

	return has_comm || table->summary->columns.items[column].type == COLUMN_TEXT ? GRID_NAME
										     : GRID_NUMBER;
}

static void add_figure_slots(struct table *table, int column)
{
	bool has_bar = table->look->screen_width && table->event_count == 1 &&
		       table->formats[column].style == STYLE_SHARE;

	array_each(slot, &table->slots)
		has_bar &= !slot->has_bar;
	for (size_t event = 0; event < table->event_count; event++) {
		SCOPED(buf_free) struct buf title = { 0 };

		if (table->event_count == 1 ||
		    !str_is(STR("Overhead"), table->formats[column].title) ||
		    columns_find(&table->summary->columns, "children") >= 0)
			add_title(table, column, &title);
		if (table->event_count > 1) {
			buf_add_text(&title, title.len ? ":" : "");
			text_add_name(&title, table->events[event]->name);
		}
		array_push(&table->slots, (struct slot){ column, (int)event, has_bar });
		grid_add_column(&table->grid, buf_str(&title), kind_of(table, column));
		if (has_bar)
			grid_add_column(&table->grid, STR(""), GRID_BAR);
	}
}

static bool is_absent(const struct summary_event *event, int column)
{
	array_each(row, &event->rows)
		if (!str_is(row->values[column], STREAM_ABSENT))
			return false;
	return true;
}

/* The fields of other tracepoints would fill the screen with N/A. One column of it is kept if there
 * is nothing else. */
static bool belongs_elsewhere(const struct table *table, int column)
{
	const struct choice *choice = &table->summary->choice;
	bool has_other_key = column != choice->keys.items[0], is_used = false;

	if (table->event_count > 1 || !is_absent(table->events[0], column))
		return false;
	dict_each(struct summary_event, event, &table->summary->events)
		is_used = is_used || !is_absent(event, column);
	array_each(key, &choice->keys)
		has_other_key = has_other_key || !is_absent(table->events[0], *key);
	return is_used && has_other_key;
}

static void add_slots(struct table *table)
{
	const struct choice *choice = &table->summary->choice;
	SCOPED(buf_free) struct buf title = { 0 };

	array_each(column, &choice->shown) {
		if (!choice_is_key(choice, *column)) {
			add_figure_slots(table, *column);
		} else if (!table->look->hierarchy && !belongs_elsewhere(table, *column)) {
			add_title(table, *column, &title);
			array_push(&table->slots, (struct slot){ *column, -1 });
			grid_add_column(&table->grid, buf_str(&title), kind_of(table, *column));
			title.len = 0;
		}
	}
	if (!table->look->hierarchy || !choice->keys.count)
		return;
	array_each(key, &choice->keys) {
		buf_add_text(&title, title.len ? " / " : "");
		add_title(table, *key, &title);
	}
	array_push(&table->slots, (struct slot){ -1, -1 });
	grid_add_column(&table->grid, buf_str(&title), GRID_NAME);
}

static struct str value_at(const struct summary_entry *entry, int column)
{
	return column < 0 ? (struct str){ 0 } : entry->values[column];
}

/* Reals that histo writes have no exponent, and most of these are 0: no need to parse them. */
static bool is_positive(struct str real)
{
	for (size_t i = 0; i < real.len; i++)
		if (real.ptr[i] > '0' && real.ptr[i] <= '9')
			return true;
	return false;
}

static struct str mode_mark(const struct table *table, const struct summary_entry *entry)
{
	bool sys = is_positive(value_at(entry, table->sys));
	bool us = is_positive(value_at(entry, table->us));
	struct str mode = value_at(entry, table->mode);

	if (!value_at(entry, table->sys).len && !entry->in_kernel)
		return STR("");
	if (str_is(mode, "h"))
		return STR("[H] ");
	if (str_starts(mode, "g"))
		return str_is(mode, "gk") ? STR("[g] ") : STR("[u] ");
	if (sys && us)
		return STR("[*] ");
	return sys || entry->in_kernel || str_is(value_at(entry, table->dso), STREAM_KERNEL_DSO)
		       ? STR("[k] ")
		       : STR("[.] ");
}

static void add_key(struct table *table, const struct summary_entry *entry, int column)
{
	struct buf *text = &table->grid.text;
	enum style style = table->formats[column].style;

	if (style == STYLE_STACK) {
		text_add_stack(text, entry->values[column]);
		return;
	}
	if (style == STYLE_SYMBOL)
		buf_add(text, mode_mark(table, entry));
	text_add_name(text, entry->values[column]);
	if (style == STYLE_TASK) {
		struct str comm = summary_comm(table->summary, entry, column);

		buf_add_text(text, comm.len ? ":" : "");
		text_add_name(text, comm);
	}
}

static void add_figure(struct table *table, const struct slot *slot,
		       const struct summary_entry *entry)
{
	struct grid *grid = &table->grid;
	enum colour colour = COLOUR_NONE;
	double percent = 0, faded;

	if (!entry) {
		buf_add_char(&grid->text, '-');
	} else if (table->formats[slot->column].style == STYLE_SHARE &&
		   num_parse_real(entry->values[slot->column], &percent)) {
		text_add_share(&grid->text, percent, 100);
		colour = grid_colour_of_share(percent);
	} else if (table->is_live && table->formats[slot->column].style == STYLE_SUM &&
		   num_parse_real(entry->values[slot->column], &faded)) {
		text_add_decimal(&grid->text, faded, 0);
	} else {
		text_add_name(&grid->text, entry->values[slot->column]);
	}
	grid_end_cell(grid, colour);
	if (slot->has_bar)
		grid_add_bar(grid, percent, colour);
}

static void add_row(struct table *table, const struct outline_line *line)
{
	const struct summary_entry *entry = line->entry;
	const struct choice *choice = &table->summary->choice;
	struct grid *grid = &table->grid;

	array_each(slot, &table->slots) {
		if (slot->event >= 0) {
			add_figure(table, slot, line->of_event[slot->event]);
			continue;
		}
		if (slot->column >= 0) {
			add_key(table, entry, slot->column);
		} else {
			buf_add_repeated(&grid->text, ' ', INDENT * (entry->depth - 1));
			add_key(table, entry, choice->keys.items[entry->depth - 1]);
		}
		grid_end_cell(grid, entry->depth < choice->keys.count ? COLOUR_BOLD : COLOUR_NONE);
	}
	/* Beside other events, a graph would not say whose it is. */
	if ((entry = line->of_event[table->lead]))
		callgraph_draw(&table->summary->calls, entry->first_call, entry->call_count,
			       &grid->text);
	grid_end_row(grid);
}

static void draw_heading(const struct table *table, struct str warnings, struct buf *out)
{
	SCOPED(buf_free) struct buf lines = { 0 };

	for (size_t i = 0; i < table->event_count; i++)
		heading_tell(table->summary, table->events[i], &lines);
	grid_draw_comment(table->look, buf_str(&lines), COLOUR_NONE, out);
	grid_draw_comment(table->look, warnings, COLOUR_YELLOW, out);
}

static void list_rows(const struct table *table, const struct outline *outline)
{
	const size_t *offset = table->grid.row_offsets.items;

	for (const struct outline_line *line = outline->root; (line = outline_next(line));)
		array_push(&table->part->rows, (struct table_row){ line->entry, *offset++ });
}

static bool draw_one(struct table *table, struct str warnings, struct buf *out, struct err *err)
{
	SCOPED(outline_free) struct outline outline = { 0 };

	if (!outline_build(&outline, table->summary, table->events, table->event_count, table->lead,
			   table->look->hierarchy, err))
		return false;
	draw_heading(table, warnings, out);
	if (!outline_next(outline.root))
		return true;
	if (!table->look->no_header)
		buf_add(out, STR("#\n"));
	table->grid = (struct grid){ table->look, .commented = true };
	add_slots(table);
	for (const struct outline_line *line = outline.root; (line = outline_next(line));)
		add_row(table, line);
	grid_draw(&table->grid, out);
	if (table->part)
		list_rows(table, &outline);
	grid_free(&table->grid);
	array_free(&table->slots);
	return true;
}

bool table_draw(struct summary *summary, const struct look *look, struct str warnings,
		struct table_part *part, struct buf *out, struct err *err)
{
	const struct columns *columns = &summary->columns;
	size_t event_count = summary->events.values.count;
	AUTO_FREE struct known_column *formats = xcalloc(columns->count + 1, sizeof *formats);
	AUTO_FREE struct summary_event **events = xcalloc(event_count + 1, sizeof *events);
	struct table table = {
		summary,
		look,
		.event_count = 1,
		.formats = formats,
		.part = part,
		.is_live = meta_get(summary->view, "delay").ptr,
		.sys = columns_find(columns, "overhead_sys"),
		.us = columns_find(columns, "overhead_us"),
		.dso = columns_find(columns, "dso"),
		.mode = columns_find(columns, "mode"),
	};

	if (!event_count) {
		grid_draw_comment(look, STR("No samples"), COLOUR_NONE, out);
		grid_draw_comment(look, warnings, COLOUR_YELLOW, out);
	}
	for (size_t i = 0; i < columns->count; i++)
		formats[i] = format_of(summary, (int)i);
	for (size_t i = 0; i < event_count; i++)
		events[i] = summary->events.values.items[i];
	if (str_is(meta_get(summary->view, "group"), "1")) {
		const void *lead =
			dict_find(&summary->events, meta_get(summary->view, "sort_event"));

		table.event_count = event_count;
		table.lead = lead ? dict_index(lead) : 0;
	}
	for (size_t first = 0; first < event_count; first += table.event_count) {
		if (part && (part->event < first || part->event >= first + table.event_count))
			continue;
		table.events = &events[first];
		if (first && !part)
			buf_add_char(out, '\n');
		if (!draw_one(&table, warnings, out, err))
			return false;
		warnings = STR("");
	}
	return true;
}
