/* What the command line of pmu-count asks for. */
#pragma once
#include "common/events.h"
#include "common/target.h"

enum aggregation { PER_TARGET, PER_CPU, PER_CORE, PER_DIE, PER_SOCKET, PER_NODE, PER_THREAD };
enum format_id { FORMAT_REPORT, FORMAT_RECORDS, FORMAT_CSV, FORMAT_JSON, FORMAT_WIDE };

struct options {
	char **argv;
	struct target target;
	struct event_choice events;
	size_t named_events; /* the first so many were named; the rest are defaults */
	ARRAY(char *) cgroups; /* none, or one for each event, where "" is no cgroup */
	enum aggregation aggregation;
	bool split, no_scale, no_events, sync, verbose;
	int detail;

	uint64_t interval_ns, interval_count, timeout_ns, delay_ns; /* 0: not asked for */
	uint64_t runs; /* 0: until stopped */
	char *pre, *post;

	enum format_id format;
	struct buf separator;
	bool header, no_guard, no_big_num, append;
	const char *output_path;
	int output_fd; /* where there is no output_path */
};

/* Mistakes end the program. */
void options_parse(struct options *options, int argc, char **argv);
/* The cgroup of the event at this index, or NULL. */
const char *options_cgroup(const struct options *options, size_t event);
