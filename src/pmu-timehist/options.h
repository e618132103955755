/* What pmu-timehist has been asked to do. */
#pragma once
#include "hist/filter.h"

struct options {
	char **paths;
	bool summary, pre_migrations;
	struct filter filter; /* its sets are of pid, tid and cpu */
};

/* Bad usage ends the program. */
void options_parse(struct options *options, int argc, char **argv);
