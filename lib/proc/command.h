/* A child process that is held before its exec, so that events can be attached to it first. */
#pragma once
#include <sys/resource.h>
#include <sys/types.h>

#include "base/err.h"

struct command {
	char *const *argv; /* borrowed */
	pid_t pid;
	int gate; /* a socket to the child, until it has started */
	bool ended;
	int status; /* once ended: its exit status, or 128 + the signal that killed it */
	struct rusage usage; /* once ended */
};

/* The child gets SIGTERM if we die first. With divert_stdout, it writes to our standard error. */
bool command_prepare(struct command *command, char *const argv[], bool divert_stdout,
		     struct err *err);
/* Returns after the exec. On failure the child is gone. */
bool command_start(struct command *command, struct err *err);
/* Whether it has ended, waiting up to timeout_ms for that (-1: for good). */
bool command_wait(struct command *command, int timeout_ms);
/* Does nothing once it has ended. */
void command_signal(const struct command *command, int signal_number);
/* The same, for its descendants too: a shell that dies leaves its job running. */
void command_signal_family(const struct command *command, int signal_number);
