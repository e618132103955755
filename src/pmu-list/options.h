/* What the command line of pmu-list asks for. */
#pragma once
#include "event/catalog.h"

struct options {
	unsigned kinds; /* CATALOG_KIND bits */
	bool kinds_given, only_usable, details;
	ARRAY(char *) globs; /* none: all names */
};

/* Mistakes end the program. */
void options_parse(struct options *options, int argc, char **argv);
void options_free(struct options *options);
