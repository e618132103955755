/* pmu-top's command line: a few options of its own, and all those of its stages. */
#pragma once
#include <stdint.h>

#include "render/look.h"
#include "top/child.h"

enum tool { TOOL_SAMPLER, TOOL_SYMBOLIZE, TOOL_HISTO, TOOL_ANNOTATE, TOOLS };

extern const char *const tool_names[TOOLS];

struct options {
	struct words words[TOOLS]; /* each option is one word: --name=value */
	struct look look;
	bool starts_sampler; /* or else standard input has the samples */
	bool stdio, overwrite, dump_symtab;
	bool wants_graphs;
	char *graph_spec; /* histo's part of --call-graph, or NULL */
	const char *symbol; /* to annotate at the start, or NULL */

	/* Keys change these. */
	uint64_t delay_ns, entries, count_filter;
	double annotation_limit;
	bool zero, hide_kernel, hide_user;
};

/* A mistake ends the program. */
void options_parse(struct options *options, int argc, char **argv);
