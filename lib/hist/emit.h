/* A report as the lines of a histogram section. The caller writes #pmupipe before them, its own
 * metadata between the two parts, and #end. */
#pragma once
#include "hist/report.h"
#include "stream/writer.h"

/* Where the records came from, their events, and their quality. */
void emit_origin(const struct hist *hist, struct buf *out);
/* From #keys to the last row. */
void emit_report(const struct report *report, struct writer *writer);
/* The #keys line. */
void emit_keys(const struct columns *keys, struct buf *out);
