/* Another stage, run as a child process with pipes to it. */
#pragma once
#include "base/array.h"
#include "proc/command.h"

/* Arguments, each of them owned. A zeroed list is empty. */
struct words {
	ARRAY(char *);
};

void words_add(struct words *words, const char *format, ...) PRINTF_LIKE(2);
void words_add_all(struct words *words, const struct words *more);
void words_free(struct words *words);

enum { CHILD_PIPE = -1 };

/* A zeroed child has not been started. */
struct child {
	struct command command;
	int to, from; /* our ends of the pipes to its input and from its output, or -1 */
};

/* Runs the tool of this name that lies beside this program, so that the two are of one release.
 * input and output are descriptors, or CHILD_PIPE. */
bool child_start(struct child *child, const char *tool, const struct words *arguments, int input,
		 int output, struct err *err);
/* Ends it, by force if need be, and leaves the struct zeroed. */
void child_stop(struct child *child);
