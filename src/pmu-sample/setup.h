/* From the options to events that are open, with the fallbacks that a user would want. */
#pragma once
#include "live/sampler.h"
#include "pmu-sample/options.h"

/* command_pid is the held command's, if that is the target. Appends a #note for each way in which
 * the result falls short of what was asked for. Failure ends the program. */
void setup_sampler(struct sampler *sampler, struct options *options, pid_t command_pid,
		   struct buf *notes);
