/* A histogram as tables for a person: one for each event, or one for a group of events. */
#pragma once
#include "render/summary.h"

/* warnings are lines from caveats.h, which go into the first heading. */
bool table_draw(struct summary *summary, const struct look *look, struct str warnings,
		struct buf *out, struct err *err);
