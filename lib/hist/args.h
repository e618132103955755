/* The fields of tracepoints, which the column args holds, as keys: [EVENT.]FIELD[/raw]. */
#pragma once
#include "hist/catalog.h"

struct args_key {
	char *event; /* NULL for every event that has the field */
	struct buf name, raw_name; /* "field=" and, if its number is wanted, "field/raw=" */
};

/* Whether the text has the form of a key for an event, or names a field of any. */
bool args_is_key(const struct catalog *catalog, const char *text);
bool args_key_parse(struct args_key *key, const struct catalog *catalog, const char *text,
		    bool wants_raw, struct err *err);
void args_key_free(struct args_key *key);

/* The value as args spells it, or absent. args must have SCAN_WIDTH readable bytes after it. */
struct str args_get(const struct args_key *key, struct str event, struct str args);
