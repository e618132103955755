/* The start of pmu-sample's stream: its events, and the processes that already run. */
#pragma once
#include "live/drain.h"
#include "pmu-sample/options.h"

/* Writes all up to #types into drain->out, and opens drain's transcript. notes are whole lines. */
void header_write(struct drain *drain, const struct options *options, struct str notes);
/* command_pid is the held command's, or 0. */
void header_add_processes(struct drain *drain, const struct options *options, pid_t command_pid);
/* For --wall: the threads that are blocked at time_ns, when sampling starts. */
void header_add_sleepers(struct drain *drain, const struct options *options, uint64_t time_ns);
