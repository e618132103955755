/* The file behind -o. It is opened early, so that a bad path stops a run before it starts, and
 * emptied late, so that a run that fails to start destroys nothing. */
#pragma once
#include "base/err.h"

struct outfile {
	const char *path; /* borrowed */
	int fd;
	bool append, created;
};

bool outfile_open(struct outfile *file, const char *path, bool append, struct err *err);
/* The run has started: empty the file (unless appending), make it private, and give it to the
 * user who called sudo. Devices and pipes are left as they are. */
bool outfile_begin(struct outfile *file, struct err *err);
/* The run did not start: remove the file if outfile_open made it. Accepts a zeroed outfile. */
void outfile_abandon(struct outfile *file);
