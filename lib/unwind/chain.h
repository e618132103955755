/* Frames from the kernel's own walk of frame pointers, which sees beyond the copy of the stack. */
#pragma once
#include "unwind/walk.h"

/* Goes on from a frame that the copy does not hold, whose rule this is, for as long as each frame
 * has a record. Says whether that reaches the thread's entry. */
bool chain_follow(struct walk *walk, const struct rule *rule);
/* Adds the callers of the sampled frame, with no check but that they are code. */
void chain_add_all(struct walk *walk);
