/* What the tools that draw tables take from their user in the same way. */
#pragma once
#include "common/opt.h"
#include "render/look.h"

/* The argument of -w. A bad list ends the program. */
void display_take_widths(struct look *look, const struct opt_parser *parser);
/* For output that is a terminal. */
bool display_wants_colour(void);
