/* Rows of cells, drawn in aligned columns. The one place that pads, shortens and colours.
 *
 * A caller adds the columns. Then, for each row, it appends a cell's text to grid->text and calls
 * grid_end_cell, once for each column; appends any whole lines that go below the row; and calls
 * grid_end_row. Text must be safe for a terminal: see text.h. */
#pragma once
#include "base/buf.h"
#include "render/look.h"

enum colour { COLOUR_NONE, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW, COLOUR_BOLD };

enum grid_kind {
	GRID_NUMBER, /* to the right, and never shortened */
	GRID_TEXT, /* loses its end to fit the screen */
	GRID_NAME, /* loses its middle, since names often differ at their ends */
	GRID_BAR, /* an ornament of the column before it, which look->widths does not count */
};

struct grid_column {
	char *title;
	enum grid_kind kind;
	bool only_if_used; /* left out while all its cells are empty */
	size_t needed; /* the width of the widest cell so far */
	size_t width; /* as last drawn */
};

struct grid_cell {
	size_t end; /* in text */
	uint32_t width;
	enum colour colour;
};

/* Set look in a zeroed grid. */
struct grid {
	const struct look *look;
	bool commented; /* the titles start with a #, and the rows with blanks to match */
	ARRAY(struct grid_column) columns;
	ARRAY(struct grid_cell) cells;
	struct buf text;
	size_t next_column;
	ARRAY(size_t) row_offsets; /* where the last drawing has put each row in its buffer */
};

enum colour grid_colour_of_share(double percent);

/* The result is valid until the next column is added. */
struct grid_column *grid_add_column(struct grid *grid, struct str title, enum grid_kind kind);
void grid_end_cell(struct grid *grid, enum colour colour);

/* The same for a cell whose width the caller knows. */
static inline void grid_end_sized_cell(struct grid *grid, size_t width, enum colour colour)
{
	struct grid_column *column = &grid->columns.items[grid->next_column++];

	if (column->needed < width)
		column->needed = width;
	array_push(&grid->cells, (struct grid_cell){ grid->text.len, (uint32_t)width, colour });
}

/* A whole GRID_BAR cell. */
void grid_add_bar(struct grid *grid, double percent, enum colour colour);
void grid_end_row(struct grid *grid);

/* Draws the rows added since the last call, and forgets them. Columns never narrow, and the
 * titles come again whenever one has had to widen. */
void grid_draw(struct grid *grid, struct buf *out);
/* After a drawing: the next rows are a new table with the same columns. */
void grid_restart(struct grid *grid);
/* Leaves only the look. */
void grid_free(struct grid *grid);

/* Draws each line of lines after "# ", unless the look has no header. */
void grid_draw_comment(const struct look *look, struct str lines, enum colour colour,
		       struct buf *out);
