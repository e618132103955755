/* CSV with a header row, as the items of a table in a record stream.
 *
 * Types come from the values read so far. If a later value does not fit, the section ends and
 * another begins with a wider type. Spaces around a cell that is not quoted are not part of it;
 * empty rows, empty columns and repeats of the header are skipped. */
#pragma once
#include <csv.h>

#include "stream/reader.h"

struct sheet_column {
	char *name; /* NULL if the header has none here */
	enum column_type type; /* COLUMN_TYPES until a value is seen */
	bool is_spelt; /* its cells are escaped already, as stacks are */
};

struct sheet {
	struct reader *reader; /* borrowed */
	struct csv_parser parser;
	char separator;
	enum { SHEET_START, SHEET_SECTION, SHEET_COLUMNS, SHEET_ROWS, SHEET_DONE } state;
	ARRAY(struct sheet_column) header;
	bool types_changed, at_eof, said_drained;

	uint64_t line, row_line, header_line; /* from 1 */
	size_t fed; /* bytes of the current row */
	char last_byte;
	uint64_t row_count;
	struct buf cells; /* of the current row */
	ARRAY(size_t) cell_ends;
	bool failed;
	struct err err;

	struct lines records; /* the rows that are ready, in the stream's spelling */
	ARRAY(uint64_t) record_lines;
};

/* Takes over a reader that has made no item yet. A separator of 0 is found from the header. */
void sheet_open(struct sheet *sheet, struct reader *reader, char separator);
/* Accepts a zeroed sheet, and leaves one. */
void sheet_close(struct sheet *sheet);
/* As reader_next, and with the same results in the reader. */
enum item sheet_next(struct sheet *sheet, struct err *err);
