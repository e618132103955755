/* How a person wants records to look. A zeroed look gives the plain default. */
#pragma once
#include <stdbool.h>

#include "base/array.h"

struct look {
	const char *fields; /* a list of columns, or of additions after a +; borrowed */
	ARRAY(size_t) widths; /* of the first columns shown; 0 is "as wide as it takes" */
	size_t screen_width; /* of the terminal, which also brings bars; 0 elsewhere */
	double least_share; /* of an instruction or line that an annotation shows */
	bool colour, no_header, hierarchy, show_samples, show_period;
};
