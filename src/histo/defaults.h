/* The keys that histo adds up by, from its options and the first columns of its input. */
#pragma once
#include "histo/options.h"
#include "stream/reader.h"

/* Also spells out each * in options->fields. A mistake ends the program. */
void defaults_choose_keys(struct options *options, const struct reader *reader,
			  const struct catalog *catalog);
