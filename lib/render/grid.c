#include "render/grid.h"

#include <sys/param.h>

#include "render/text.h"

enum { GAP = 2, BAR_WIDTH = 8, NARROWEST_TO_FIT = 14, NARROWEST_TO_READ = 8 };

#define HOT_PERCENT 5.0
#define WARM_PERCENT 0.5
#define ELLIPSIS "…"

static const char *const colour_codes[] = {
	[COLOUR_RED] = "\033[31m",
	[COLOUR_GREEN] = "\033[32m",
	[COLOUR_YELLOW] = "\033[33m",
	[COLOUR_BOLD] = "\033[1m",
};

static void colour_begin(const struct look *look, enum colour colour, struct buf *out)
{
	if (look->colour && colour)
		buf_add_text(out, colour_codes[colour]);
}

static void colour_end(const struct look *look, enum colour colour, struct buf *out)
{
	if (look->colour && colour)
		buf_add(out, STR("\033[m"));
}

enum colour grid_colour_of_share(double percent)
{
	return percent >= HOT_PERCENT	 ? COLOUR_RED
	       : percent >= WARM_PERCENT ? COLOUR_GREEN
					 : COLOUR_NONE;
}

struct grid_column *grid_add_column(struct grid *grid, struct str title, enum grid_kind kind)
{
	array_push(&grid->columns, (struct grid_column){ .title = str_dup(title), .kind = kind });
	return array_last(&grid->columns);
}

void grid_end_cell(struct grid *grid, enum colour colour)
{
	size_t start = grid->cells.count ? array_last(&grid->cells)->end : 0;
	size_t width = text_width(
		(struct str){ buf_str(&grid->text).ptr + start, grid->text.len - start });

	grid_end_sized_cell(grid, width, colour);
}

void grid_add_bar(struct grid *grid, double percent, enum colour colour)
{
	static const char *const eighths[] = { "", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" };
	int length = (int)(MAX(0, MIN(percent, 100)) * BAR_WIDTH * 8 / 100 + 0.5);

	for (; length > 0; length -= 8)
		buf_add_text(&grid->text, eighths[MIN(length, 8)]);
	grid_end_cell(grid, colour);
}

void grid_end_row(struct grid *grid)
{
	array_push(&grid->cells, (struct grid_cell){ .end = grid->text.len });
	grid->next_column = 0;
}

/* What a column takes on this drawing. */
struct span {
	size_t width;
	bool forced, yields;
};

static struct span natural_span(const struct grid *grid, const struct grid_column *column,
				const size_t *asked)
{
	size_t title = grid->look->no_header ? 0 : text_width(str_of(column->title));
	size_t width = MAX(column->needed, title);

	if (column->kind == GRID_NUMBER || column->kind == GRID_BAR)
		return (struct span){ MAX(width, asked ? *asked : 0) };
	if (asked && *asked)
		return (struct span){ *asked, .forced = true };
	return (struct span){ width, .yields = !asked };
}

static size_t total_width(const struct grid *grid, const struct span *spans, size_t cap)
{
	size_t total = grid->commented ? GAP : 0;

	for (size_t i = 0; i < grid->columns.count; i++)
		if (spans[i].width)
			total +=
				(spans[i].yields ? MIN(spans[i].width, cap) : spans[i].width) + GAP;
	return total > GAP ? total - GAP : 0;
}

/* The widest columns give way first, and then the bar. Names get very short only if that helps. */
static void fit_to_screen(const struct grid *grid, struct span *spans)
{
	size_t screen = grid->look->screen_width, cap = MAX(screen, NARROWEST_TO_FIT);

	for (size_t i = 0; i < grid->columns.count; i++)
		if (grid->columns.items[i].kind == GRID_BAR &&
		    total_width(grid, spans, NARROWEST_TO_FIT) > screen)
			spans[i].width = 0;
	size_t narrowest = total_width(grid, spans, NARROWEST_TO_READ) > screen ? NARROWEST_TO_FIT
										: NARROWEST_TO_READ;

	while (cap > narrowest && total_width(grid, spans, cap) > screen)
		cap--;
	for (size_t i = 0; i < grid->columns.count; i++)
		if (spans[i].yields)
			spans[i].width = MIN(spans[i].width, cap);
}

/* True if a width has changed. */
static bool settle_widths(struct grid *grid, struct span *spans)
{
	const struct look *look = grid->look;
	size_t position = 0;
	bool changed = false;

	for (size_t i = 0; i < grid->columns.count; i++) {
		const struct grid_column *column = &grid->columns.items[i];
		const size_t *asked = NULL;

		if (column->only_if_used && !column->needed)
			continue;
		if (column->kind != GRID_BAR && position < look->widths.count)
			asked = &look->widths.items[position++];
		spans[i] = natural_span(grid, column, asked);
	}
	if (look->screen_width)
		fit_to_screen(grid, spans);
	for (size_t i = 0; i < grid->columns.count; i++) {
		changed |= grid->columns.items[i].width != spans[i].width;
		grid->columns.items[i].width = spans[i].width;
	}
	return changed;
}

/* Returns the width drawn, which a wide character can leave one short. */
static size_t draw_shortened(struct str text, size_t width, bool keep_end, struct buf *out)
{
	struct str tail = text_tail(text, keep_end ? (width - 1) / 2 : 0);
	struct str head = text_head(text, width - 1 - text_width(tail));

	buf_add(out, head);
	buf_add(out, STR(ELLIPSIS));
	if (keep_end)
		buf_add(out, tail);
	return text_width(head) + 1 + text_width(tail);
}

/* Blanks are owed until text follows them, so that no line ends with any. */
struct pen {
	struct buf *out;
	size_t owed;
};

static inline void draw_cell(const struct grid *grid, size_t index, const struct span *span,
			     struct str text, struct grid_cell cell, struct pen *pen)
{
	enum grid_kind kind = grid->columns.items[index].kind;
	size_t drawn = cell.width;

	if (!span->width)
		return;
	if (text.len) {
		if (kind == GRID_NUMBER) {
			pen->owed += span->width - cell.width;
			drawn = span->width;
		}
		buf_add_repeated(pen->out, ' ', pen->owed);
		pen->owed = 0;
		colour_begin(grid->look, cell.colour, pen->out);
		if (cell.width <= span->width)
			buf_add(pen->out, text);
		else
			drawn = draw_shortened(text, span->width,
					       kind == GRID_NAME && !span->forced, pen->out);
		colour_end(grid->look, cell.colour, pen->out);
	}
	pen->owed += span->width - drawn + GAP;
}

static void draw_titles(const struct grid *grid, const struct span *spans, struct buf *out)
{
	struct pen pen = { out };

	if (grid->commented)
		buf_add(out, STR("# "));
	for (size_t i = 0; i < grid->columns.count; i++) {
		struct str title = str_of(grid->columns.items[i].title);
		struct grid_cell cell = { .width = (uint32_t)text_width(title), COLOUR_BOLD };

		draw_cell(grid, i, &spans[i], title, cell, &pen);
	}
	buf_add_char(out, '\n');
}

void grid_draw(struct grid *grid, struct buf *out)
{
	size_t count = grid->columns.count, start = 0;
	AUTO_FREE struct span *spans = xcalloc(count + 1, sizeof *spans);
	const char *text = buf_str(&grid->text).ptr;

	grid->row_offsets.count = 0;
	if (settle_widths(grid, spans) && !grid->look->no_header)
		draw_titles(grid, spans, out);
	for (size_t first = 0; first + count < grid->cells.count; first += count + 1) {
		const struct grid_cell *cells = &grid->cells.items[first];
		struct pen pen = { out, grid->commented ? GAP : 0 };

		array_push(&grid->row_offsets, out->len);
		for (size_t i = 0; i < count; start = cells[i++].end)
			draw_cell(grid, i, &spans[i],
				  str_between(text + start, text + cells[i].end), cells[i], &pen);
		buf_add_char(out, '\n');
		buf_add(out, str_between(text + start, text + cells[count].end));
		start = cells[count].end;
	}
	grid->cells.count = 0;
	grid->text.len = 0;
}

void grid_restart(struct grid *grid)
{
	array_each(column, &grid->columns)
		column->needed = column->width = 0;
}

void grid_free(struct grid *grid)
{
	array_each(column, &grid->columns)
		free(column->title);
	array_free(&grid->columns);
	array_free(&grid->cells);
	array_free(&grid->row_offsets);
	buf_free(&grid->text);
	*grid = (struct grid){ .look = grid->look };
}

void grid_draw_comment(const struct look *look, struct str lines, enum colour colour,
		       struct buf *out)
{
	for (struct str line; !look->no_header && str_split(&lines, '\n', &line) && line.len;) {
		colour_begin(look, colour, out);
		buf_add(out, STR("# "));
		buf_add(out, line);
		colour_end(look, colour, out);
		buf_add_char(out, '\n');
	}
}
