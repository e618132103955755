/* The lines about processes and names, applied to a section. */
#pragma once
#include "section.h"

/* The current line. One of these kinds that is malformed ends the program. */
void metadata_take(struct section *section, struct str line);

/* A "#sym file=" line, wherever it stands; false if it is malformed. */
bool metadata_take_file_function(struct section *section, struct str line, uint64_t line_number);
bool metadata_is_late(struct str line);
/* The kernel has the pid -1 for a task that is all but gone. */
bool metadata_pid(struct str text, uint64_t *pid);
