/* The kernel's tracepoints. */
#pragma once
#include "event/pmu.h"

/* A path to tracefs that lasts as long as the process, or NULL. If it is not mounted, root gets a
 * mount that is attached nowhere and that no other process sees. */
const char *tracefs_root(struct err *err);
/* Appends "system:name" for each tracepoint that matches such a glob. */
void tracefs_match(const char *root, struct str glob, struct names *out);
/* Appends an event for each. */
enum lookup tracefs_add_events(struct events *events, struct str glob, struct err *err);
/* Whether it is hit with the registers of user mode, and so still counts under :u. */
bool tracefs_fires_in_user_mode(const char *name);
/* Appends the names of the fields that a filter can use. */
void tracefs_add_fields(const char *root, const char *name, struct buf *out);
