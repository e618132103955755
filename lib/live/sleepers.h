/* Threads that were blocked before a wall-clock run began, of which the kernel may never speak. */
#pragma once
#include <sys/types.h>

#include "record/wall.h"

/* Opens a span from time_ns for the thread, if it is such a one. With stack_copy bytes, its stack
 * is unwound as far as the two registers that /proc tells allow. */
void sleepers_find(struct wall *wall, pid_t pid, pid_t tid, size_t stack_copy, uint64_t time_ns);
