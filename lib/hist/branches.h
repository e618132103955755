/* The named branches in a value of the column branches; see symbolize(1). */
#pragma once
#include "base/buf.h"

enum branch_flag {
	BRANCH_MISPREDICTED = 1,
	BRANCH_PREDICTED = 2,
	BRANCH_IN_TRANSACTION = 4,
	BRANCH_ABORT = 8,
	BRANCH_FROM_KERNEL = 16,
	BRANCH_TO_KERNEL = 32,
};

/* The keys that a branch has. The first are in the order of its parts. */
enum branch_key {
	BRANCH_DSO_FROM,
	BRANCH_SYM_FROM,
	BRANCH_SRCLINE_FROM,
	BRANCH_DSO_TO,
	BRANCH_SYM_TO,
	BRANCH_SRCLINE_TO,
	BRANCH_KEY_MISPREDICT,
	BRANCH_KEY_CYCLES,
	BRANCH_KEY_IN_TX,
	BRANCH_KEY_ABORT,
	BRANCH_KEYS,
};

extern const char *const branches_key_names[BRANCH_KEYS];

enum { BRANCH_PARTS = 8 };

struct taken_branch {
	struct str parts[BRANCH_PARTS]; /* as the column spells them */
	unsigned flags;
	uint64_t cycles; /* 0 if the hardware did not say */
};

/* -1 if the name is not that of a branch's key. */
int branches_find_key(const char *name);
unsigned branches_parse_flags(struct str letters);
bool branches_parse(struct str text, struct taken_branch *branch, struct err *err);
/* As a frame's part is spelt. */
struct str branches_value(const struct taken_branch *branch, enum branch_key key);

/* Appends both ends of each branch as frames, the oldest first, each with a ; after it. If
 * annotated, the frame that a branch comes from has its flags and cycles as two more parts. */
bool branches_write_frames(struct str branches, bool annotated, struct buf *out, struct err *err);
