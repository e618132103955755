/* What pmu-annotate was asked for. */
#pragma once
#include "binary/debugfile.h"
#include "disasm/disasm.h"

struct options {
	const char *symbol; /* NULL for the hottest */
	const char *dsos; /* a comma-separated list, or NULL */
	double percent_limit; /* negative if not given */
	bool by_line, source, raw_bytes, verbose;
	const char *prefix;
	uint64_t prefix_strip;
	const char *vmlinux;
	struct debug_search search;
	ARRAY(char *) debug_dirs;
	struct disasm_setup disasm;
	ARRAY(char *) paths; /* ends with NULL */
};

void options_parse(struct options *options, int argc, char **argv);
