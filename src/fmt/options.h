/* What fmt has been asked for. */
#pragma once
#include "common/opt.h"
#include "render/look.h"

enum format {
	FORMAT_TABLE,
	FORMAT_SEPARATED,
	FORMAT_JSON,
	FORMAT_FOLDED,
	FORMAT_FLAME,
	FORMAT_PPROF
};

struct options {
	enum format format;
	struct look look;
	struct buf separator;
	bool no_guard, reverse;
	char **paths;
	const char *from_separator; /* see section_open */
};

extern const struct opt options_table[];

/* Bad usage ends the program. */
void options_parse(struct options *options, int argc, char **argv);
