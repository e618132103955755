/* The machine that a recording was made on: whether it is this one, and which builds it ran. */
#pragma once
#include "import/oldkernel.h"
#include "import/recording.h"

/* Set the first four in a zeroed struct; they are borrowed. */
struct machine {
	const struct recording *recording;
	struct buf *out;
	const char *folder; /* of a recording that is one, or NULL */
	uint64_t written_utc_ns; /* when the recording's file last changed; 0 for a pipe */

	bool maps_our_files, is_ours;
	struct oldkernel kernel;
};

/* Shows a mapping that is yet to be replayed, for the sake of machine_settle. */
void machine_preview(struct machine *machine, const struct record_mmap *map);
/* Fills in the source and the kernel's symbols. */
void machine_settle(struct machine *machine, struct transcript_setup *setup);
/* Writes a mapping of the kernel's, and is false. Completes one of a process with what is known
 * of its file, and is true. */
bool machine_take_mapping(struct machine *machine, struct record *record);
void machine_free(struct machine *machine);
