/* The lines above an event's table: its total, and what the table leaves out of it. */
#pragma once
#include "render/summary.h"

void heading_tell(const struct summary *summary, const struct summary_event *event,
		  struct buf *lines);
