/* One cell of CSV. It is quoted as RFC 4180 says, and only where a reader needs it. */
#pragma once
#include "stream/columns.h"

/* Appends raw bytes as a cell, without the separator that follows it.
 * With guard, a cell that a spreadsheet would run as a formula gets a ' in front. Callers pass
 * false for numbers, and for --no-guard. */
void cell_write(struct buf *out, struct str bytes, struct str separator, bool guard);

/* The cell as it was before the guard. */
struct str cell_unguard(struct str cell);

/* Reads the argument of an option such as -x, where \t is a TAB, into an empty buf. Fails for a
 * separator that no reader could tell from quoting or from the end of a row. */
bool cell_parse_separator(const char *argument, struct buf *separator, struct err *err);

/* Only what is spelt as the stream spells a number is one: 007 and 1e5 may be names. */
enum column_type cell_type(struct str cell);
/* The narrowest type that holds the values of both. */
enum column_type cell_common_type(enum column_type a, enum column_type b);
