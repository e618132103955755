/* Makes the rows of different builds meet. */
#pragma once
#include "base/dict.h"
#include "stream/columns.h"

/* What a side has run, under stable names: a set of dsos, and one of "dso\tsym". */
struct roster {
	struct dict dsos, functions;
};

/* Appends a row's text (see hist.h, with its stack spelt out) under stable names, which it notes.
 */
void roster_stabilize(struct roster *roster, const struct columns *keys, struct str text,
		      struct buf *out);
void roster_free(struct roster *roster);

/* Finds the dsos that only have another file name in the baseline, as ./new has in ./old. renames
 * is a DICT_OF(struct str), from the name in changed to that in base, and borrows from base. */
void roster_find_renames(const struct roster *base, const struct roster *changed,
			 struct dict *renames);
/* Appends a stable text with the baseline's names for its dsos. */
void roster_rename(const struct dict *renames, const struct columns *keys, struct str text,
		   struct buf *out);
