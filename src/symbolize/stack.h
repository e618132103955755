/* Raw stacks to named ones. A thread's next stack mostly starts as its last one did, so that part
 * is copied, and only the frames after it are looked up. */
#pragma once
#include "space.h"

struct section;

struct trail_mark {
	uint32_t raw_end, named_end; /* both past the frame's semicolon */
};

/* The last stack of a thread. */
struct trail {
	const struct space *space;
	uint64_t epoch; /* of the memos when it was named */
	struct buf raw, named; /* each frame is followed by a semicolon */
	ARRAY(struct trail_mark) marks;
};

enum { TRAILS = 64 };

struct stacks {
	struct trail trails[TRAILS];
	struct buf frame, cut;
};

/* Valid until the next call. Frames that have names pass unchanged. Threads are told apart by
 * any number, for speed alone. */
struct str stack_name(struct section *section, struct space *space, uint64_t thread,
		      struct str raw);
/* Keeps no more frames than --max-stack and the stream allow, and marks a cut. */
struct str stack_limit(struct section *section, struct str stack);
