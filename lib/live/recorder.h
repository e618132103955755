/* A flight recorder: a window on the latest lines of a samples stream. Samples that fall out of it
 * are gone; metadata that falls out is passed on, so that the samples still in it keep their names.
 */
#pragma once
#include "live/backlog.h"

/* Set size, in bytes, in a zeroed struct. */
struct recorder {
	size_t size;
	struct buf window;
};

/* lines are whole ones. */
void recorder_add(struct recorder *recorder, struct str lines, struct backlog *out);
/* Passes on the whole window, and leaves it empty. */
void recorder_dump(struct recorder *recorder, struct backlog *out);
