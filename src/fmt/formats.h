/* Each of these reads all the input, and writes it in its kind of format. */
#pragma once
#include "fmt/options.h"
#include "fmt/section.h"

void tables_run(struct section *section, const struct options *options);
void exports_run(struct section *section, const struct options *options);
void stacks_run(struct section *section, const struct options *options);
