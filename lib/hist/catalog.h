/* The events of a section in the order of their arrival, with the fields of its tracepoints.
 * A zeroed catalog is empty. Names are as the stream spells them. */
#pragma once
#include "base/array.h"
#include "base/buf.h"

struct catalog_event {
	char *name;
	bool is_tracepoint;
	ARRAY(char *) fields;
};

struct catalog {
	ARRAY(struct catalog_event);
	bool is_raw; /* symbolize --raw-trace made it */
};

/* Takes any metadata line. */
void catalog_take_line(struct catalog *catalog, struct str line);
/* Learns from a record, if its event has had no #format line. */
void catalog_take_record(struct catalog *catalog, struct str event, struct str args);
void catalog_free(struct catalog *catalog);

/* By its name, by %1 for the first, or by a part of its name that no other has. */
const struct catalog_event *catalog_find(const struct catalog *catalog, struct str wanted,
					 struct err *err);
bool catalog_has_field(const struct catalog_event *event, struct str field);
/* ", a, b": each field of any event, once. */
void catalog_list_fields(const struct catalog *catalog, struct buf *out);
