/* Raw stacks to named ones. */
#pragma once
#include "space.h"
#include "stream/trail.h"

struct section;

struct named_trail {
	const struct space *space;
	uint64_t epoch; /* of the memos when it was named */
	struct trail raw; /* each mark has the end of its frames in named */
	struct buf named; /* each frame is followed by a semicolon */
};

struct stacks {
	struct named_trail trails[TRAILS];
	struct buf cut;
};

/* Of the current record, and valid until the next call. Frames that have names pass unchanged. */
struct str stack_name(struct section *section, struct space *space, struct str raw);
/* Keeps no more frames than --max-stack and the stream allow, and marks a cut. */
struct str stack_limit(struct section *section, struct str stack);
