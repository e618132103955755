/* Events at a place of the user's choosing: breakpoints, uprobes and kprobes. */
#pragma once
#include "event/event.h"

/* Whether text starts as one of these does. Their slashes hold no terms. */
bool probe_is_meant(struct str text);
/* Appends the event for such a text, which has no modifiers. */
bool probe_add_event(const char *sysfs, struct events *events, struct str text, struct err *err);
