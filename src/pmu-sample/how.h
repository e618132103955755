/* From the options to what the kernel is asked to put in each sample. */
#pragma once
#include "live/sampler.h"
#include "pmu-sample/options.h"

/* Replaces the sampler's events with those of the options. */
void how_plan(struct sampler *sampler, const struct options *options, uint64_t frequency);
/* Roughly, in bytes. */
uint64_t how_sample_size(const struct options *options);
