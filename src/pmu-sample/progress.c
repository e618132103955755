#include "pmu-sample/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

#define REDRAW_NS (250 * NS_PER_MS)

struct progress progress_begin(int output_fd)
{
	/* Records that go to the terminal show progress enough. */
	return (struct progress){ .enabled = isatty(STDERR_FILENO) && !isatty(output_fd),
				  .next_ns = REDRAW_NS };
}

static bool in_background(void)
{
	pid_t foreground = tcgetpgrp(STDERR_FILENO);

	return foreground >= 0 && foreground != getpgrp();
}

void progress_update(struct progress *progress, uint64_t elapsed_ns, uint64_t samples,
		     uint64_t lost)
{
	if (!progress->enabled || elapsed_ns < progress->next_ns)
		return;
	progress->next_ns = elapsed_ns + REDRAW_NS;
	progress->shown = !in_background();
	/* The cursor goes back to the margin, so that a command's own lines cover this one. */
	if (progress->shown)
		dprintf(STDERR_FILENO,
			"\r%" PRIu64 " s: %" PRIu64 " samples, %" PRIu64
			" lost; Ctrl-C stops\033[K\r",
			elapsed_ns / NS_PER_SECOND, samples, lost);
}

void progress_end(struct progress *progress)
{
	if (progress->shown)
		dprintf(STDERR_FILENO, "\r\033[K");
	progress->shown = false;
}
