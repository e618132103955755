/* What a person can do to the view. One that cannot be done leaves a notice that says why. */
#pragma once
#include "pmu-top/top.h"

/* Of the row at the cursor. */
void actions_annotate_row(struct top *top);
void actions_toggle_callers(struct top *top);
void actions_zoom_thread(struct top *top);
void actions_zoom_dso(struct top *top);
/* Leaves the annotation, or else the last zoom, or else the search. */
void actions_go_back(struct top *top);

void actions_stop_annotating(struct top *top);
void actions_next_event(struct top *top);
void actions_toggle_kernel(struct top *top);
void actions_toggle_user(struct top *top);
void actions_toggle_zero(struct top *top);
void actions_toggle_pause(struct top *top);
void actions_quit(struct top *top);

/* These take what was typed, and are false if it will not do. */
bool actions_set_delay(struct top *top, struct str typed);
bool actions_set_entries(struct top *top, struct str typed);
bool actions_set_count_filter(struct top *top, struct str typed);
bool actions_set_annotation_limit(struct top *top, struct str typed);
bool actions_annotate(struct top *top, struct str typed);
bool actions_search(struct top *top, struct str typed);
