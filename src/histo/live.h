/* histo --delay: a histogram at each interval, or at each #refresh line of the input. */
#pragma once
#include "common/input.h"
#include "hist/intake.h"
#include "histo/options.h"

struct live {
	struct options *options;
	struct input *input;
	uint64_t due_ns;
	bool is_in_section; /* its #pmupipe line has been written */
};

/* Takes each item that is no record, after the intake has. */
void live_take(struct live *live, struct intake *intake, enum item item);
/* Writes a #pmupipe line, unless one is waiting for its section. */
void live_begin_section(struct live *live);
