/* A comparison as the lines of a table, from #diff to the last row. */
#pragma once
#include "pmu-diff/compare.h"
#include "stream/writer.h"

void table_write(const struct comparison *comparison, const struct options *options,
		 const struct shape *shape, struct writer *writer);
