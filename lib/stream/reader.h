/* A record stream as a sequence of items, checked for form. Values are not looked at.
 *
 * Each section is ITEM_SECTION, then metadata, at most one ITEM_COLUMNS and its records, then
 * ITEM_END or ITEM_ERROR or ITEM_CUT. An ITEM_ERROR may also follow an ITEM_END. */
#pragma once
#include "stream/columns.h"
#include "stream/lines.h"

enum item {
	ITEM_RECORD, /* fields has one value for each of columns */
	ITEM_META, /* fields.line is a # line with no item of its own */
	ITEM_SECTION, /* a #pmupipe line: kind is new, and columns is empty */
	ITEM_COLUMNS, /* #fields and #types have been read into columns */
	ITEM_END, /* an #end line */
	ITEM_ERROR, /* an #error line */
	ITEM_CUT, /* the section stopped with neither */
	ITEM_DRAINED, /* the next call reads, which may block, and ends the life of all slices */
	ITEM_EOF,
	ITEM_FAILED, /* see err, which starts with the input's name */
};

struct reader {
	const char *name; /* borrowed */
	struct lines lines;
	struct fields fields; /* of the current line */
	enum stream_kind kind;
	struct columns columns;
	size_t record_width; /* the number of columns while records may come, and otherwise 0 */
	enum { READER_START, READER_HEADER, READER_TYPES, READER_BODY, READER_CLOSED } state;
	bool said_drained;
};

/* Does not own fd. */
void reader_open(struct reader *reader, int fd, const char *name);
void reader_close(struct reader *reader);

/* Before the first item: reads just far enough to tell whether the input is a record stream.
 * If it is not, reader->lines still holds every byte read. */
bool reader_sniff(struct reader *reader, bool *is_stream, struct err *err);

/* reader_next in parts, for a caller that inlines the commonest case: a line taken, and a record.
 */
static inline bool reader_take(struct reader *reader)
{
	return lines_take(&reader->lines, &reader->fields);
}

static inline bool reader_has_record(const struct reader *reader)
{
	return reader->fields.count == reader->record_width && reader->fields.line.ptr[0] != '#';
}

enum item reader_step(struct reader *reader, bool took, struct err *err);

static inline enum item reader_next(struct reader *reader, struct err *err)
{
	return reader_step(reader, reader_take(reader), err);
}
/* What to tell someone whose input starts as one of our reports for people does; otherwise NULL. */
const char *reader_name_report(struct str start);
