/* Signals, as a pipeline needs them: the first one ends the source, the second everything. */
#pragma once
#include "proc/command.h"

/* For a filter that reads a pipe: sit out the first SIGINT, and wait for the end of input. */
void stop_sit_out_interrupt(void);

/* For a source: SIGINT, SIGTERM and SIGHUP ask it to stop. */
void stop_watch(void);
/* The signal that asked, or 0. */
int stop_signal(void);
/* Becomes readable when such a signal arrives or a child ends; stop_clear_fd undoes that. */
int stop_fd(void);
bool stop_clear_fd(void); /* whether it was */
/* SIGUSR2 asks for something, and wakes stop_fd too. Each request is taken once. */
void stop_watch_request(void);
bool stop_take_request(void);
/* "SIGINT" and so on, for #end. */
const char *stop_signal_name(void);

/* Asks a command that still runs, and its descendants, to end, and waits a moment; true if it
 * has. It is never killed outright, since it may have data to save. */
bool stop_command(struct command *command);
