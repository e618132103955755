/* Sleeps until a moment comes or the run is over. */
#pragma once
#include "common/target.h"
#include "proc/command.h"

struct watched_task {
	pid_t id;
	int pidfd; /* -1 where the kernel has none for it */
};

struct waiter {
	struct command *command; /* NULL if there is none */
	ARRAY(struct watched_task) tasks; /* those of -p and -t that have not been seen to end */
	bool watches_tasks;
	int timer_fd;
};

#define NEVER UINT64_MAX

/* Needs stop_watch. */
void waiter_open(struct waiter *waiter, const struct target *target, struct command *command);
/* True at the moment; false as soon as the command or all the tasks have ended, or a signal has
 * asked us to stop. */
bool waiter_sleep_until(struct waiter *waiter, uint64_t moment_ns);
