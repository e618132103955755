/* histo's result, as a section of the stream. */
#pragma once
#include "histo/options.h"
#include "stream/writer.h"

/* All but the #pmupipe and #end lines. Before any columns have been read there are no rows. The
 * caller may free the report, which a program that is about to exit need not. */
void output_write(struct options *options, struct hist *hist, struct report *report,
		  struct writer *writer);
