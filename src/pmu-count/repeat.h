/* The mean and the spread of several runs. */
#pragma once
#include "pmu-count/table.h"

/* A zeroed one has seen no values. */
struct average {
	uint64_t count;
	double mean, squares;
};

/* A zeroed one has seen no runs. */
struct repeat {
	struct repeated_row *rows;
	struct average elapsed, user, system;
};

void repeat_add(struct repeat *repeat, const struct table *table);
/* Puts the means of at least one run in the table, and frees the rest. */
void repeat_finish(struct repeat *repeat, struct table *table);
