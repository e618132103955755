#include "common/records.h"

#include "common/stage.h"
#include "csv/header.h"

void records_open(struct records *records, char **paths, char separator)
{
	*records = (struct records){ .separator = separator };
	input_open(&records->input, paths);
	records->input.file_by_file = true;
}

void records_close(struct records *records)
{
	sheet_close(&records->sheet);
	input_close(&records->input);
}

/* What is neither goes to the stream's reader, which can say what it is. */
static void choose_reader(struct records *records)
{
	struct reader *reader = &records->input.reader;

	records->file = RECORDS_STREAM;
	if (input_is_stream(&records->input) || reader_name_report(lines_unread(&reader->lines)) ||
	    !header_is_plausible(lines_unread(&reader->lines)))
		return;
	records->file = RECORDS_SHEET;
	sheet_open(&records->sheet, reader, records->separator);
}

static enum item next_in_sheet(struct records *records)
{
	struct err err;

	if (records->sheet.said_drained)
		input_wait(&records->input, -1);
	enum item item = sheet_next(&records->sheet, &err);

	if (item == ITEM_FAILED)
		stage_die(&err);
	if (item == ITEM_DRAINED)
		stage_flush();
	return item;
}

enum item records_step(struct records *records, bool took)
{
	for (;; took = false) {
		if (records->file == RECORDS_UNSEEN)
			choose_reader(records);
		enum item item = records->file == RECORDS_SHEET ? next_in_sheet(records)
								: input_step(&records->input, took);

		if (item != ITEM_EOF || !input_open_next(&records->input))
			return item;
		sheet_close(&records->sheet);
		records->file = RECORDS_UNSEEN;
	}
}
