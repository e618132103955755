/* The tool events that are facts about the machine. */
#pragma once
#include "event/generic.h"

/* For any tool event but the three times, which only the caller can measure. */
bool tool_read_fact(const char *sysfs, enum tool_event tool, int64_t *value);
