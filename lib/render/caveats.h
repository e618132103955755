/* How far a section can be trusted: its quality lines, added up and put into words. */
#pragma once
#include "base/buf.h"
#include "base/dict.h"
#include "stream/reader.h"

/* A zeroed struct is that of a clean run. */
struct caveats {
	uint64_t samples; /* that arrived, of all events: the caller counts them */
	struct dict notes, lost, throttled, unnamed, truncated;
	size_t notes_told;
	uint64_t unnamed_of, stacks, command_status;
	bool incomplete;
	struct buf failure;
};

/* Takes any item, and ignores those that say nothing of quality. */
void caveats_take(struct caveats *caveats, enum item item, struct str line);
/* Appends a line for each note not told yet: all that is known before the records. */
void caveats_tell_notes(struct caveats *caveats, struct buf *lines);
/* The same, and then a line for each trouble, with its cure. A clean run has none. */
void caveats_tell(struct caveats *caveats, struct buf *lines);
/* Leaves it zeroed. */
void caveats_free(struct caveats *caveats);
