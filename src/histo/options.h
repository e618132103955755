/* histo's command line. */
#pragma once
#include "hist/report.h"

enum choice { CHOICE_OPEN, CHOICE_YES, CHOICE_NO };

struct options {
	struct hist_spec hist; /* without its keys, whose default depends on the input */
	struct report_spec report;
	char **paths;
	struct buf sort, fields; /* the lists of -s and -F */
	enum choice children;
	bool has_keys; /* they have been settled */
	bool has_parent, is_memory_mode;
	bool is_live, zeroes;
	uint64_t delay_ns; /* 0 leaves it to the #refresh lines of the input */
	char separator;
	struct buf filter_lines; /* #filter */

	/* Of --call-graph: */
	bool has_graph_order;
	const char *graph_key, *graph_value;
};

extern const char *const graph_mode_names[GRAPH_MODES];

/* A mistake ends the program. */
void options_parse(struct options *options, int argc, char **argv);
