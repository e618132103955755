/* The processes and threads that exist now, from /proc. */
#pragma once
#include <sys/types.h>

#include "base/array.h"
#include "base/buf.h"

struct tasks {
	ARRAY(pid_t);
};

bool tasks_have(const struct tasks *tasks, pid_t id);
/* Adds the ids in "1,2,3" that are not there yet. */
bool tasks_parse(struct tasks *tasks, struct str list, struct err *err);
void tasks_free(struct tasks *tasks);

/* Both append. A process that is gone has no threads. */
void tasks_list_processes(struct tasks *out);
void tasks_list_threads(struct tasks *out, pid_t pid);

/* Appends a child of ours, and then its descendants, parents first. Those that have left for a
 * session of their own, as daemons do, are not listed. */
void tasks_list_family(struct tasks *out, pid_t child);

struct task_facts {
	pid_t pid; /* of the thread's process */
	pid_t inner_pid; /* the same, in its own pid namespace */
	pid_t parent_pid;
	uid_t uid; /* effective */
	uint64_t born_ns; /* CLOCK_MONOTONIC, rounded down to a clock tick */
};

/* False if there is no such thread. */
bool tasks_read_facts(pid_t tid, struct task_facts *facts);
/* The process of a thread, or 0 if there is no such thread. */
pid_t tasks_process_of(pid_t tid);
/* Replaces the contents of out with the thread's name; false if it is gone. */
bool tasks_read_comm(pid_t tid, struct buf *out);
