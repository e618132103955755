/* Each of these reads all the input, and writes it in its kind of format. */
#pragma once
#include "common/input.h"
#include "fmt/options.h"

void tables_run(struct input *input, const struct options *options);
void exports_run(struct input *input, const struct options *options);
void stacks_run(struct input *input, const struct options *options);
