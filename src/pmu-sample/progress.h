/* The line at the terminal that shows a run going on. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

struct progress {
	bool enabled, shown;
	uint64_t next_ns; /* since the start */
};

struct progress progress_begin(int output_fd);
void progress_update(struct progress *progress, uint64_t elapsed_ns, uint64_t samples,
		     uint64_t lost);
/* Leaves the line empty for whoever prints next. */
void progress_end(struct progress *progress);
