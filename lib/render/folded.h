/* Folded stacks, as flame graph tools read them: "main;work;memset 1250000". */
#pragma once
#include "render/profile.h"

/* Appends one stack's line. With several events, its event is the first frame. A diff has two
 * weights, the baseline's first. */
void folded_write(const struct profile *profile, const struct profile_stack *stack,
		  struct buf *out);
