/* pmu-annotate's records as the rows of a listing: instructions under their source lines, or source
 * lines alone. */
#pragma once
#include "render/grid.h"
#include "stream/reader.h"

struct annotation {
	struct {
		int share, samples, period, address, bytes, text, target, srcline, inlined, source;
	} at; /* columns, or -1 for those not shown */
	struct buf last_srcline;
	double largest_share;
	size_t hottest_row; /* in the grid, of the current function */
};

/* Adds the columns to the grid. False, having done nothing, if these records are not of its kind.
 */
bool annotation_begin(struct annotation *annotation, const struct columns *columns,
		      struct grid *grid);
/* Appends the heading for a #function line, after which source lines are shown afresh. */
void annotation_tell_function(struct annotation *annotation, struct str line, struct buf *lines);
void annotation_add(struct annotation *annotation, const struct fields *fields, struct grid *grid);
void annotation_free(struct annotation *annotation);
