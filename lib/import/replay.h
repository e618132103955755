/* From a recording's kernel records, in time order, to a section of a samples stream. */
#pragma once
#include "import/import.h"
#include "import/machine.h"
#include "record/readings.h"

/* Set the first two, and machine's own, in a zeroed struct; they are borrowed. */
struct replay {
	const struct import *import;
	struct recording *recording;
	struct machine machine;

	struct transcript *transcript; /* from the first record on */
	bool can_unwind, has_overflowed, has_lost_summary;
	struct readings readings;
	struct dict first_names; /* by tid, from the previews */
	uint64_t first_ns, last_ns;
};

/* Shows a record other than a sample ahead of its turn, for what the start of the stream needs. */
void replay_preview(struct replay *replay, struct str bytes);
/* NULL, or what is wrong with the record, which is then left out. */
const char *replay_record(struct replay *replay, struct str bytes);
/* Writes a #note, and warns. */
void replay_note(struct replay *replay, const char *text);
/* Writes what is still owed, with #end if the recording is whole, and frees the replay. One that
 * is not whole and has had no record writes nothing. */
void replay_finish(struct replay *replay, bool whole);
