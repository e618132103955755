/* Takes in the named samples: counts them, keeps them, and sends them on to histo. */
#pragma once
#include "pmu-top/top.h"

/* Reads once, so the input should be ready. Sets has_ended at its end. */
void feed_read(struct top *top);
