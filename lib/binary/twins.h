/* Static functions that share their name with another function of the same binary. */
#pragma once
#include "binary/symtab.h"

/* An index of the symbols by name, built on first use. Zeroed, it is not built. */
struct twins {
	uint32_t *chains; /* each holds a symbol's index plus 1, or 0 at its end */
	struct twin *by_symbol;
	uint32_t mask;
};

/* Appends what tells this symbol from its twins, if it has any: its source file, and a number
 * where that is shared too, as in "util.c#2". name must not point into the symtab. */
void twins_describe(struct twins *twins, struct symtab *symtab, uint32_t index, struct str name,
		    struct buf *out);
void twins_free(struct twins *twins);
