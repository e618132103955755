/* Temperatures, fans, voltages and the like, from the kernel's hardware monitors. */
#pragma once
#include "event/event.h"

/* Appends an event for each sensor of this name (temp1, or temp_ and its label) on the chips of
 * this name (hwmon3, or hwmon_ and its driver's name). An absent name stands for all. Events are
 * named in full, as in hwmon_nvme/temp1/. */
void hwmon_add_events(const char *sysfs, struct events *events, struct str chip, struct str sensor);
/* Appends what such an event measures, and its label. */
void hwmon_describe(const struct event *event, struct buf *out);
