/* Any records as an aligned table, drawn a batch at a time so that a live stream shows at once. */
#pragma once
#include "render/annotation.h"
#include "render/choice.h"
#include "render/grid.h"
#include "stream/reader.h"

/* For one section. Set grid.look in a zeroed listing. */
struct listing {
	struct grid grid;
	struct choice choice;
	struct listing_format *formats; /* one for each column of the grid */
	int stack; /* the column whose frames go below each row, or -1 */
	struct buf diff; /* pmu-diff's #diff line */
	struct annotation annotation;
	bool from_annotate, is_annotation; /* the second, unless the look names columns */
};

/* Takes each item of the section in turn. Rows wait in the grid for listing_draw; only a heading
 * between them is drawn at once. Fails as choice_settle does. */
bool listing_take(struct listing *listing, enum item item, const struct reader *reader,
		  struct buf *out, struct err *err);

/* Whether it is a report under headings, rather than a feed whose rows are wanted at once. */
static inline bool listing_is_report(const struct listing *listing)
{
	return listing->grid.commented;
}

/* How much is waiting to be drawn. */
static inline size_t listing_waiting(const struct listing *listing)
{
	return listing->grid.text.len + listing->grid.cells.count * sizeof(struct grid_cell);
}

void listing_draw(struct listing *listing, struct buf *out);
void listing_free(struct listing *listing);
