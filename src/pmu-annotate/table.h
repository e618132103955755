/* The records of annotated functions. */
#pragma once
#include "pmu-annotate/image.h"

struct table {
	const struct options *options;
	struct profile *profile; /* its quality gets notes on the sources */
	struct dict sources;
	struct buf records;
};

void table_init(struct table *table, const struct options *options, struct profile *profile);
/* Adds a block of records for each event that has samples in the function. */
bool table_add(struct table *table, const struct hot_function *function, const struct image *image,
	       const struct code *code, struct err *err);
/* The #annotate line and the columns. */
void table_write_header(const struct table *table, struct buf *out);
