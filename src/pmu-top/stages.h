/* The stages behind pmu-top, which do all its adding up: histo, and pmu-annotate. */
#pragma once
#include "pmu-top/top.h"

/* Starts histo anew with the current settings, and takes it through the history, so that the
 * summary is of the same moment as before. */
void stages_restart(struct top *top);
/* Ends an interval, and gets its summary. */
void stages_refresh(struct top *top);
/* Draws the annotation of top->symbol, or the reason why there is none. */
void stages_annotate(struct top *top);
