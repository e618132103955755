/* What pmu-import has been asked to do. */
#pragma once
#include "import/import.h"

struct options {
	const char *path; /* "-" for standard input */
	bool (*import)(const struct import *import, struct err *err);
	size_t max_frames;
	bool force, stitch_lbr;
};

/* Bad usage ends the program. */
void options_parse(struct options *options, int argc, char **argv);
