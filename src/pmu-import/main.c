/* pmu-import: stands in for pmu-sample on a profile that another program has recorded. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/stage.h"
#include "common/stop.h"
#include "pmu-import/options.h"

/* In a pipeline the report shows the note as well, but the stream may be going to a file. */
static void warn(const char *text)
{
	stage_warn("%s", text);
}

/* The recording is mapped, so this is how its truncation, or a failing disk, shows. */
static void on_bus_error(int signal_number)
{
	static const char message[] = "pmu-import: the recording shrank or became unreadable\n";

	(void)signal_number;
	(void)!write(STDERR_FILENO, message, sizeof message - 1);
	_exit(STATUS_FAILURE);
}

/* A recording chooses which files we open and parse, so a stranger's is not read unasked. */
static int open_trusted(const char *path, bool force, struct stat *status)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0 || fstat(fd, status) < 0)
		stage_fail(STATUS_FAILURE, "cannot open %s: %s", path, strerror(errno));
	if (!force && status->st_uid && status->st_uid != geteuid())
		stage_fail(STATUS_FAILURE,
			   "%s belongs to another user (uid %u); give --force if you trust it",
			   path, status->st_uid);
	return fd;
}

static void open_input(struct import *import, const struct options *options)
{
	static struct buf inner;
	struct stat status = { 0 };

	if (strcmp(options->path, "-") == 0) {
		fstat(STDIN_FILENO, &status);
	} else {
		import->name = options->path;
		import->fd = open_trusted(options->path, options->force, &status);
	}
	if (S_ISDIR(status.st_mode) && import->fd != STDIN_FILENO) {
		close(import->fd);
		buf_printf(&inner, "%s/data", options->path);
		import->folder = options->path;
		import->name = buf_text(&inner);
		import->fd = open_trusted(import->name, options->force, &status);
	}
	/* Ctrl-C ends the perf that writes to us, and we finish what it has written. */
	if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))
		stop_sit_out_interrupt();
}

int main(int argc, char **argv)
{
	struct options options;
	struct err err;

	stage_init("pmu-import");
	stage_writes_records(STREAM_SAMPLES);
	options_parse(&options, argc, argv);
	struct import import = { .fd = STDIN_FILENO,
				 .name = "stdin",
				 .max_frames = options.max_frames,
				 .stitch_lbr = options.stitch_lbr,
				 .trusts_any_owner = options.force,
				 .output = stage_output(),
				 .warn = warn };

	open_input(&import, &options);
	signal(SIGBUS, on_bus_error);
	bool whole = options.import(&import, &err);

	stage_flush();
	if (!whole)
		stage_die(&err);
	stage_exit(0);
}
