/* pmu-sample's command line. */
#pragma once
#include "common/events.h"
#include "common/target.h"

enum { DEFAULT_FREQUENCY = 4000 };

enum stack_method {
	STACKS_NONE,
	STACKS_FP, /* the kernel follows frame pointers */
	STACKS_DWARF, /* we unwind a copy of the stack */
	STACKS_BOTH,
};

struct options {
	char **argv;
	struct target target;
	struct event_choice events;
	bool default_event;
	uint64_t frequency, period; /* 0 if not given; UINT64_MAX is -F max */
	size_t ring_size, queue_size; /* 0 if not given */
	uint64_t duration_ns;
	const char *output;
	enum stack_method stacks;
	uint32_t stack_copy; /* bytes */
	size_t max_frames;
	bool verbose;
};

/* Bad usage ends the program. */
void options_parse(struct options *options, int argc, char **argv);
