/* The named, typed columns of a section: its #fields and #types lines. A zeroed set is empty. */
#pragma once
#include "base/array.h"
#include "base/buf.h"

enum column_type { COLUMN_TEXT, COLUMN_INT, COLUMN_HEX, COLUMN_REAL, COLUMN_TIME, COLUMN_TYPES };

extern const char *const column_type_names[COLUMN_TYPES];

struct column {
	char *name; /* as the stream spells it */
	char *type_name; /* kept so that a type from a later release is passed on */
	enum column_type type; /* text, for such a type */
};

struct columns {
	ARRAY(struct column);
};

void columns_add(struct columns *columns, const char *name, enum column_type type);
void columns_add_copy(struct columns *columns, const struct column *column);
/* -1 if there is none. */
int columns_find(const struct columns *columns, const char *name);
/* "a, b, c", for messages. */
void columns_list(const struct columns *columns, struct buf *out);
void columns_free(struct columns *columns);

/* Writes both lines. */
void columns_write(const struct columns *columns, struct buf *out);
/* Reads a #fields line into an empty set, and then its #types line. */
bool columns_parse_fields(struct columns *columns, struct str line, struct err *err);
bool columns_parse_types(struct columns *columns, struct str line, struct err *err);
