/* What a source watches, as -a, -C, -p, -t, -i and a command say it. */
#pragma once
#include "base/cpuset.h"
#include "common/opt.h"
#include "proc/tasks.h"

/* Rows for a source's option table. */
/* clang-format off */
#define TARGET_OPTIONS \
	{ 'a', "all-cpus", NULL, "everything on all CPUs (the default with no target)" }, \
	{ 'C', "cpu", "LIST", "only these CPUs, as in 0,2-3" }, \
	{ 'p', "pid", "LIST", "these running processes" }, \
	{ 't', "tid", "LIST", "these running threads" }, \
	{ 'i', "no-inherit", NULL, "do not follow new threads and children" }
/* clang-format on */

struct target {
	enum {
		TARGET_CPUS, /* whatever runs on cpus; a command only sets how long */
		TARGET_TASKS, /* pids and tids, while on cpus; a command only sets how long */
		TARGET_COMMAND, /* the command, while on cpus */
	} kind;
	struct cpuset cpus, online;
	struct tasks pids, tids;
	char **command; /* NULL if there is none */
	bool all_cpus, cpus_given, no_inherit;
};

/* Takes one of the options above into a zeroed target; false for any other id. */
bool target_take_option(struct target *target, int id, const struct opt_parser *parser);
/* After the last option: sets kind and the CPUs. A target that cannot be ends the program. */
void target_settle(struct target *target, char **operands);
