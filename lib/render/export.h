/* Records for other programs, one line each: separated values, or JSON objects. */
#pragma once
#include "render/choice.h"
#include "stream/lines.h"

struct export_column {
	int index;
	bool is_number;
	bool stays_escaped; /* a list, whose parts a reader splits before it unescapes them */
	struct buf lead; /* what comes before its value */
};

/* Set the first three in a zeroed export. */
struct export
{
	struct str separator; /* borrowed; absent for JSON */
	bool guard; /* against text that a spreadsheet would run */
	bool to_terminal; /* control characters stay escaped */
	ARRAY(struct export_column) columns;
	struct buf bytes;
};

/* For each section: the columns to write. */
void export_choose(struct export *export, const struct columns *columns,
		   const struct choice *choice);
/* The row of names that separated values start with. */
void export_header(struct export *export, const struct columns *columns, struct buf *out);
void export_record(struct export *export, const struct fields *fields, struct buf *out);
void export_free(struct export *export);
