/* The list between the slashes of pmu/term=value,name=x/. */
#pragma once
#include "event/event.h"

/* Moves what comes before the next separator outside 'quotes' from *rest to *item, like str_split.
 */
bool terms_split(struct str *rest, char separator, struct str *item);
/* The value of the name term without its quotes; absent if there is none. */
struct str terms_name(struct str terms);
/* Sets what the terms say in the part, which is one of the event's. A named event of the part's PMU
 * also gives the event its unit and scale. err->code is ENOENT for a word that means nothing. */
bool terms_apply(const char *sysfs, struct event *event, struct event_part *part, struct str terms,
		 struct err *err);
