/* The CPU makers' names for events, through libpfm4, which is loaded on first need. */
#pragma once
#include "event/catalog.h"

/* False, with the cure, if the library cannot be had. */
bool vendor_load(struct err *err);
/* Appends the event. Without the library, every name is unknown. */
enum lookup vendor_add_event(const char *sysfs, struct events *events, struct str name,
			     struct err *err);
/* Each event of the PMUs that are present, with each of its unit masks. */
void vendor_each(catalog_visitor *visit, void *context);
