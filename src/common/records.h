/* A filter's input (see input.h) where a file may also be CSV or TSV, which then comes as a table.
 * Call records_next in place of input_next, and input_* on records->input for all the rest. */
#pragma once
#include "common/input.h"
#include "csv/sheet.h"

struct records {
	struct input input;
	struct sheet sheet;
	char separator;
	enum { RECORDS_UNSEEN, RECORDS_STREAM, RECORDS_SHEET } file; /* what the current one is */
};

/* separator is that of the CSV files, or 0 to find it from each header. */
void records_open(struct records *records, char **paths, char separator);
void records_close(struct records *records);

/* All of records_next but its commonest case. */
enum item records_step(struct records *records, bool took);

static inline enum item records_next(struct records *records)
{
	struct reader *reader = &records->input.reader;
	bool took = records->file == RECORDS_STREAM && reader_take(reader);

	return took && reader_has_record(reader) ? ITEM_RECORD : records_step(records, took);
}
