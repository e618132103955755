/* The choices that histo can make only once it has seen its input. What the options ask for and the
 * input cannot give ends the program. */
#pragma once
#include "histo/options.h"
#include "stream/reader.h"

/* At the first columns. */
void settle_keys(struct options *options, const struct reader *reader,
		 const struct catalog *catalog);
/* Before each report. Adds a note to the hist for whatever a reader of it should know. */
void settle_report(struct options *options, struct hist *hist);
