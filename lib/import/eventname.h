/* The names of a recording's events. */
#pragma once
#include "import/recording.h"

/* Gives the event the name that perf shows for it, made from its attr if the recording tells none.
 * A name that an opened event has already gets "#2" and so on: events are never added together. */
void eventname_settle(const struct recording *recording, struct recorded_event *event);
/* "ns", or NULL for plain occurrences. */
const char *eventname_unit(const struct perf_event_attr *attr);
