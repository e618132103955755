/* Lets a hist forget, between the reports of a live view. Quality lines are kept whole. The intake
 * must be flushed, and no report may be alive. */
#pragma once
#include "hist/hist.h"

/* Takes an eighth off every weight. What has faded to a sixty-fourth of a sample is dropped. */
void fade_decay(struct hist *hist);
void fade_clear(struct hist *hist);
