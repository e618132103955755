/* The lines above an event's table: its total, and what the table leaves out of it. */
#pragma once
#include "render/report.h"

void heading_tell(const struct report *report, const struct report_event *event, struct buf *lines);
