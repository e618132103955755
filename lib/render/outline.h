/* The lines of one table in the order in which they are drawn: the entries of one event or of
 * several side by side, flat or under their subtotals. */
#pragma once
#include "render/summary.h"

struct outline_line {
	const struct summary_entry *entry; /* the first event's that has one, for the keys */
	struct outline_line *parent, *first_child, *last_child, *next;
	bool visible;
	const struct summary_entry *of_event[]; /* NULL where an event has none */
};

/* A zeroed outline is empty. It borrows from the summary. */
struct outline {
	struct outline_line *root;
	struct dict by_keys;
	struct arena arena;
};

/* The event at index lead gives the order. Fails for a hierarchy that lacks a subtotal. */
bool outline_build(struct outline *outline, const struct summary *summary,
		   struct summary_event *const *events, size_t event_count, size_t lead,
		   bool hierarchy, struct err *err);
/* The visible line after line, which may be the root; NULL after the last. */
const struct outline_line *outline_next(const struct outline_line *line);
void outline_free(struct outline *outline);
