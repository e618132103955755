/* Names and numbers as a person reads them. Nothing here follows the locale. */
#pragma once
#include "base/buf.h"

/* A stream's value with its escapes undone, but for those that keep a terminal safe. */
void text_add_name(struct buf *out, struct str spelt);
/* A stack's frame, raw or named: the function, and whatever else tells it apart. */
void text_add_frame(struct buf *out, struct str spelt);
/* All of a stack's frames, joined by semicolons. */
void text_add_stack(struct buf *out, struct str stack);

/* The terminal cells that such text takes. */
size_t text_width(struct str text);
/* The longest start, and the longest end, that fits in width cells. */
struct str text_head(struct str text, size_t width);
struct str text_tail(struct str text, size_t width);

/* 12.35 */
void text_add_decimal(struct buf *out, double value, int decimals);
/* "1234567.5" as 1,234,567.5; whatever does not start with a digit is left as it is. */
void text_add_grouped(struct buf *out, struct str number);
/* "1 sample", "1,234 samples" */
void text_add_count(struct buf *out, uint64_t count, const char *noun);
/* part as 12.35% of whole */
void text_add_share(struct buf *out, double part, double whole);
/* +12.35% */
void text_add_change(struct buf *out, double percent);
/* "1.235 s" for nanoseconds, and otherwise the number and its unit, which may be empty. */
void text_add_amount(struct buf *out, double amount, struct str unit);
