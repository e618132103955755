/* The stretches of a section that lie between two marker events. A zeroed window is always open. */
#pragma once
#include "hist/catalog.h"

struct window_spec {
	const char *on, *off; /* as catalog_find takes them; either may be NULL */
	bool keeps_markers;
};

struct window {
	char *on, *off; /* the events' names */
	bool keeps_markers;
	bool is_shut, was_open;
};

bool window_open(struct window *window, const struct window_spec *spec,
		 const struct catalog *catalog, struct err *err);
void window_close(struct window *window);
/* Takes the event of each record in turn, and says whether the record counts. */
bool window_admits(struct window *window, struct str event);
/* Whether the event serves only as a marker. */
bool window_hides(const struct window *window, const char *event);
