/* What is on show, as a header and lines: the table or the annotation, less what the search and
 * the closed rows hide. */
#pragma once
#include "pmu-top/top.h"

/* After anything has changed. The cursor stays with its row. */
void page_compose(struct top *top);
/* The whole page, for output that is no screen. */
void page_write(const struct page *page, struct buf *out);

/* By so many lines, as far as they go. */
void page_move(struct top *top, ptrdiff_t lines);
/* The row at the cursor, or NULL. */
const struct summary_entry *page_row(const struct top *top);
/* Its value for a key; absent if there is no such row or key. */
struct str page_value(const struct top *top, const char *key);
/* What tells a row from the others, from one refresh to the next. */
void page_identify(const struct top *top, const struct summary_entry *entry, struct buf *out);
