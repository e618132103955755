/* A histogram as tables for a person: one for each event, or one for a group of events. */
#pragma once
#include "render/summary.h"

struct table_row {
	const struct summary_entry *entry;
	size_t offset; /* of its line in the drawing; its call graph follows */
};

/* For a view that shows one table, and lets a person point at its rows. */
struct table_part {
	size_t event; /* the caller's choice, by its place in the summary */
	ARRAY(struct table_row) rows;
};

/* warnings are lines from caveats.h, which go into the first heading. part may be NULL. */
bool table_draw(struct summary *summary, const struct look *look, struct str warnings,
		struct table_part *part, struct buf *out, struct err *err);
