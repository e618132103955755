/* Control groups, in the hierarchy that perf events go by. */
#pragma once
#include "base/buf.h"

/* Replaces the contents of out with that hierarchy's mount point; false if the text of
 * /proc/mounts has none. */
bool cgroup_find_mount(struct str mounts, struct buf *out);
/* A descriptor of the cgroup's folder, or -1. name starts at the hierarchy's root, or is the
 * folder's whole path. */
int cgroup_open(const char *name, struct err *err);
