/* Puts a profile's stacks in the order of their names, so that those with a common start are
 * neighbours: a call tree without the pointers. */
#pragma once
#include "render/profile.h"

struct paths {
	ARRAY(struct profile_stack);
};

enum paths_flag {
	PATHS_REVERSED = 1, /* from the sampled function outwards */
	PATHS_BY_FILE = 2, /* frames of one name differ if their dsos or flags do */
};

/* Event by event, with stacks that look alike added up. Frames that look alike get equal ranks.
 * Reversing changes the profile's own stacks. The caller frees the array. */
struct paths paths_sort(struct profile *profile, unsigned flags);
