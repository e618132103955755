/* A histogram as tables for a person: one for each event, or one for a group of events. */
#pragma once
#include "render/report.h"

/* warnings are lines from quality.h, which go into the first heading. */
bool table_draw(struct report *report, const struct look *look, struct str warnings,
		struct buf *out, struct err *err);
