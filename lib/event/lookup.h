/* From the name of an event, without its modifiers, to the events that it stands for. */
#pragma once
#include "event/event.h"

/* Both append at least one event, or fail with the nearest names. terms is absent where there are
 * no slashes; with them, name is a PMU or an event. */
bool lookup_events(struct events *events, struct str name, struct str terms, struct err *err);
bool lookup_vendor_event(struct events *events, struct str name, struct err *err);
