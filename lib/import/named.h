/* What the readers of text share: their lines in, and samples that have names already out. */
#pragma once
#include "base/dict.h"
#include "import/import.h"
#include "stream/frame.h"
#include "stream/lines.h"

struct named_frame {
	struct frame frame; /* raw bytes */
	struct str offset; /* in the function, with 0x */
	uint64_t address;
	bool has_address;
};

/* Numbers are decimal text, and absent where they are not known. */
struct named_sample {
	struct str cpu, pid, tid, comm, event;
	const char *unit, *mode; /* either may be NULL */
	uint64_t time_ns, period;
	bool has_time, has_stack, truncated;
	ARRAY(struct named_frame) frames; /* innermost first */
};

/* Set import in a zeroed struct. */
struct named {
	const struct import *import;
	struct lines lines;
	struct fields fields;
	bool failed;
	struct err err;

	bool in_section, has_stacks, has_time;
	uint64_t first_ns, last_ns;
	struct dict events;
};

/* The next line, which lives until the next call. False at the end, and after a failure. */
bool named_next_line(struct named *named, struct str *line);
/* Ends the reading, for a fault in the current line. */
void named_fail(struct named *named, const char *cause);
void named_write(struct named *named, const struct named_sample *sample);
/* Starts a section, unless one is open that will do. */
void named_begin(struct named *named, bool has_stacks);
/* Writes #end unless there was a failure, and frees all. */
bool named_finish(struct named *named, struct err *err);
