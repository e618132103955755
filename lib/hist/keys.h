/* What is known about a key from its name alone. Any other name is a plain column. */
#pragma once
#include "stream/columns.h"
#include "stream/format.h"

/* What a key is worth for a frame that is not the sampled one. */
enum key_role {
	KEY_OF_SAMPLE, /* the same as for the sample */
	KEY_DSO,
	KEY_SYM,
	KEY_MODE,
	KEY_LOCATION,
	KEY_OF_ADDRESS, /* a stack does not say */
};

enum key_role key_role(const char *name);
/* The names that have a meaning, in turn, for completion; a name may repeat. NULL after the last.
 */
const char *key_known_at(size_t index);
/* Whether the name has a meaning of its own. */
bool key_is_known(const char *name);
/* How to get a column that the input lacks, or NULL. */
const char *key_hint(const char *name);
/* Our name for one of perf's, such as "sym" for "symbol"; any other name as it is. */
const char *key_canonical(const char *name);
/* Whether it is one of the figures in a histogram's row. */
bool key_is_figure(const char *name);
/* The column of this name or, failing that, of the name that a CSV header would give it. -1 if
 * there is neither. */
int key_find_column(const struct columns *columns, const char *name);
