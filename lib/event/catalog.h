/* All the events that have a name on this machine. */
#pragma once
#include "event/event.h"

/* Its text lasts for the call. What is not known is NULL. */
struct catalog_entry {
	const char *name, *alias, *pmu, *unit, *description;
	enum event_kind kind;
};

typedef void catalog_visitor(const struct catalog_entry *entry, void *context);

#define CATALOG_KIND(kind) (1u << (kind))

/* kinds is a set of CATALOG_KIND bits. Tracepoints come without a description, which is slow to
 * get, and only if tracefs_root works. */
void catalog_each(const char *sysfs, unsigned kinds, catalog_visitor *visit, void *context);
/* Appends "; did you mean A or B?", or where to look if no name is near. */
void catalog_suggest(const char *sysfs, struct str name, struct buf *out);
