/* Inlined calls and source lines: each build's DWARF, opened on first need, and its answers, which
 * all processes share. Memory and addr2line processes are bounded. */
#pragma once
#include "base/idmap.h"
#include "debuginfo/debuginfo.h"
#include "place.h"

struct sources {
	struct idmap by_build; /* of struct source */
	uint64_t look_ups;
};

/* Empty where nothing is known. Valid until the next call. */
const struct source_place *sources_find(struct section *section, const struct place *place);
/* Lets go of the builds that builds_sweep is about to free. */
void sources_sweep(struct sources *sources);
/* Ends all addr2line processes. */
void sources_close(struct sources *sources);
