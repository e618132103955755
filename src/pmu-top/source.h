/* The stages in front of pmu-top: the sampler, unless standard input has samples, and symbolize. */
#pragma once
#include "pmu-top/top.h"

/* Afterwards, standard input is symbolize's output. */
void source_start(struct top *top);
/* Asks a sampler that runs as a flight recorder for its newest samples. Only once it has
 * written its columns: before that, the signal could end it. */
void source_poke(const struct top *top);
