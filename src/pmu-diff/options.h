/* pmu-diff's command line. */
#pragma once
#include "hist/hist.h"

enum per { PER_RUN, PER_SECOND, PERS };

struct options {
	struct hist_spec hist; /* its keys are settled at the first columns of the baseline */
	const char *sort; /* NULL for the default */
	char **paths; /* the baseline, and then at least one more */
	enum per per; /* PERS leaves it to the input */
	double spread; /* as a fraction; negative leaves it to the event */
	bool has_gate;
	double fail_above; /* percent */
	double percent_limit;
	uint64_t max_rows;
};

/* A mistake ends the program. */
void options_parse(struct options *options, int argc, char **argv);
