/* Which of a section's columns are shown, in what order. A zeroed choice is ready for a section. */
#pragma once
#include "render/look.h"
#include "stream/columns.h"

struct choice {
	/* Indexes of columns, once settled. Keys are in the order of the #keys line. */
	ARRAY(int) shown;
	ARRAY(int) keys;
	bool is_default; /* nobody has named a column */
	struct buf keys_line, view_fields;
};

/* Takes any metadata line that comes before the columns. */
void choice_take_meta(struct choice *choice, struct str line);
/* defaults lists the columns to show, where they exist, unless the look or the stream names
 * others. NULL is all columns, for a format with no headings, in which the event is always shown.
 * Keys that nobody has named come last. Fails for a name that is no column. */
bool choice_settle(struct choice *choice, const struct columns *columns, const struct look *look,
		   const char *defaults, struct err *err);
/* Shows this column too, unless it is -1 or shown already. */
void choice_show(struct choice *choice, int column);
void choice_hide(struct choice *choice, int column);
bool choice_is_key(const struct choice *choice, int column);
/* Leaves it zeroed. */
void choice_free(struct choice *choice);
