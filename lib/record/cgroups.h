/* The paths of control groups, by the ids that samples carry. A zeroed set is empty. */
#pragma once
#include "base/idmap.h"
#include "base/str.h"

struct cgroups {
	struct idmap paths;
};

void cgroups_add(struct cgroups *cgroups, uint64_t id, struct str path);
/* With may_look, an id that is not known is sought in this machine's hierarchy. */
struct str cgroups_path(struct cgroups *cgroups, uint64_t id, bool may_look);
void cgroups_free(struct cgroups *cgroups);
