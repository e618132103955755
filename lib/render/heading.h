/* The lines above an event's table: its total, and what the table leaves out of it. */
#pragma once
#include "render/summary.h"

void heading_tell(const struct summary *summary, const struct summary_event *event,
		  struct buf *lines);

/* For pmu-diff's table, from its #diff and #total lines: what is compared, and an event's change.
 */
void heading_tell_sides(struct str diff, struct buf *lines);
void heading_tell_change(struct str diff, struct str total, struct buf *lines);
