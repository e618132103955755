/* Makes the rows of different builds meet. */
#pragma once
#include "base/dict.h"
#include "stream/columns.h"

/* What a side has run, under stable names: a set of dsos, and one of "dso\tsym". */
struct names {
	struct dict dsos, functions;
};

/* Appends a row's text (see hist.h, with its stack spelt out) under stable names, which it notes.
 */
void names_stabilize(struct names *names, const struct columns *keys, struct str text,
		     struct buf *out);
void names_free(struct names *names);

/* Finds the dsos that only have another file name in the baseline, as ./new has in ./old. renames
 * is a DICT_OF(struct str), from the name in changed to that in base, and borrows from base. */
void names_find_renames(const struct names *base, const struct names *changed,
			struct dict *renames);
/* Appends a stable text with the baseline's names for its dsos. */
void names_rename(const struct dict *renames, const struct columns *keys, struct str text,
		  struct buf *out);
