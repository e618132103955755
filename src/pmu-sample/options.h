/* pmu-sample's command line. */
#pragma once
#include "common/events.h"
#include "common/target.h"

enum { DEFAULT_FREQUENCY = 4000 };

enum stack_method {
	STACKS_NONE,
	STACKS_FP, /* the kernel follows frame pointers */
	STACKS_LBR, /* the hardware keeps the open calls */
	STACKS_DWARF, /* we unwind a copy of the stack */
	STACKS_DWARF_AND_FP,
};

/* Numbers are 0, and text is NULL, where the option was not given. */
struct options {
	char **argv;
	struct target target;
	const char *user, *cgroups;

	struct event_choice events;
	bool default_event, sched, wall;
	uint64_t frequency, period; /* UINT64_MAX is -F max */

	enum stack_method stacks;
	uint32_t stack_copy; /* bytes */
	size_t max_frames;
	bool stitch_lbr;
	uint64_t branch_filter; /* PERF_SAMPLE_BRANCH_ flags */
	bool data, weight, transaction, all_cgroups, namespaces;

	uint64_t duration_ns;
	const char *output;
	bool overwrite, force, verbose;
	size_t ring_size, queue_size;
	size_t drain_threads, snapshot_threads;
	uint64_t snapshot_timeout_ns;
	int priority;
};

/* Bad usage ends the program. */
void options_parse(struct options *options, int argc, char **argv);
