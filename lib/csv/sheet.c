#include "csv/sheet.h"

#include <errno.h>
#include <inttypes.h>

#include "csv/header.h"
#include "csv/row.h"

enum { CELL_GROWTH = 64 << 10 };

/* libcsv would trim TABs too. */
static int is_space(unsigned char byte)
{
	return byte == ' ';
}

void sheet_open(struct sheet *sheet, struct reader *reader, char separator)
{
	*sheet = (struct sheet){ reader, .separator = separator, .line = 1, .row_line = 1 };
	csv_init(&sheet->parser, CSV_STRICT | CSV_STRICT_FINI);
	csv_set_space_func(&sheet->parser, is_space);
	csv_set_blk_size(&sheet->parser, CELL_GROWTH);
}

void sheet_close(struct sheet *sheet)
{
	if (sheet->reader)
		csv_free(&sheet->parser);
	array_each(column, &sheet->header)
		free(column->name);
	array_free(&sheet->header);
	buf_free(&sheet->cells);
	array_free(&sheet->cell_ends);
	lines_free(&sheet->records);
	array_free(&sheet->record_lines);
	*sheet = (struct sheet){ 0 };
}

static void on_cell(void *bytes, size_t len, void *context)
{
	struct sheet *sheet = context;

	buf_add(&sheet->cells, (struct str){ bytes, len });
	array_push(&sheet->cell_ends, sheet->cells.len);
}

static void on_row(int terminator, void *context)
{
	struct sheet *sheet = context;

	(void)terminator;
	if (sheet->cell_ends.count > STREAM_MAX_COLUMNS)
		sheet->failed =
			!fail(&sheet->err, E2BIG, "more than %d columns", STREAM_MAX_COLUMNS);
	else
		sheet->failed = !row_finish(sheet, &sheet->err);
	sheet->cells.len = sheet->cell_ends.count = sheet->fed = 0;
}

static bool fail_in_row(const struct sheet *sheet, const char *trouble, struct err *err)
{
	return fail(err, EINVAL, "%s:%" PRIu64 ": %s", sheet->reader->name, sheet->row_line,
		    trouble);
}

/* text is one line, or a part of one, so that it ends one row at most. */
static bool feed(struct sheet *sheet, struct str text, struct err *err)
{
	char last = text.ptr[text.len - 1];
	bool ends_crlf = text.len == 1 && last == '\n' && sheet->last_byte == '\r';

	if (!sheet->fed) {
		sheet->row_line = sheet->line;
		str_skip(&text, HEADER_BYTE_ORDER_MARK);
	}
	if (sheet->fed || (text.len > 1 || (last != '\n' && last != '\r')))
		sheet->fed += text.len;
	if (sheet->fed > STREAM_MAX_LINE)
		return fail_in_row(sheet, "a row is longer than 16 MiB; is a quote left open?",
				   err);
	if (csv_parse(&sheet->parser, text.ptr, text.len, on_cell, on_row, sheet) < text.len)
		return fail_in_row(
			sheet,
			"a stray double quote; a cell with one must be quoted whole, with the inner one doubled",
			err);
	sheet->line += (last == '\n' || last == '\r') && !ends_crlf;
	sheet->last_byte = last;
	return !sheet->failed || fail_in_row(sheet, sheet->err.text, err);
}

/* With its CR or LF; without one, it is absent unless nothing more will come. */
static struct str first_line(struct str text, bool at_eof)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] == '\n' || text.ptr[i] == '\r')
			return (struct str){ text.ptr, i + 1 };
	return at_eof ? text : (struct str){ 0 };
}

/* The date that pmu-count --append and perf stat -o put before each run. */
static bool is_date_line(struct str line)
{
	return str_starts(line, "# started on ");
}

/* False until the header has arrived. Spreadsheets may name the separator in a line above it. */
static bool settle_separator(struct sheet *sheet)
{
	struct lines *lines = &sheet->reader->lines;
	struct str start = lines_unread(lines);

	if (sheet->row_line > 1 || sheet->last_byte)
		return true;
	str_skip(&start, HEADER_BYTE_ORDER_MARK);
	if (is_date_line(start))
		str_split(&start, '\n', &(struct str){ 0 });
	if (!first_line(str_trim(start), true).len || !first_line(start, lines->at_eof).len)
		return lines->at_eof;
	if (str_starts(start, "sep=") && first_line(start, false).len == strlen("sep=;\n")) {
		sheet->separator = start.ptr[strlen("sep=")];
		lines_skip(lines, (size_t)(start.ptr - lines_unread(lines).ptr) + strlen("sep=;"));
	}
	sheet->separator = sheet->separator ?: header_find_separator(start);
	csv_set_delim(&sheet->parser, (unsigned char)sheet->separator);
	return true;
}

static bool finish(struct sheet *sheet, struct err *err)
{
	sheet->at_eof = true;
	if (csv_fini(&sheet->parser, on_cell, on_row, sheet))
		return fail_in_row(sheet, "a quote that opens in this row is never closed", err);
	if (sheet->failed)
		return fail_in_row(sheet, sheet->err.text, err);
	return sheet->header.count ||
	       fail(err, EINVAL, "%s: the input is empty", sheet->reader->name);
}

/* Converts the whole lines that have been read. */
static bool convert(struct sheet *sheet, struct err *err)
{
	struct lines *lines = &sheet->reader->lines, *records = &sheet->records;

	records->buf.len = records->next = records->whole = records->number = 0;
	sheet->record_lines.count = 0;
	if (!settle_separator(sheet))
		return true;
	for (struct str line; (line = first_line(lines_unread(lines), lines->at_eof)).len;) {
		if (!feed(sheet, !sheet->fed && is_date_line(line) ? STR("\n") : line, err))
			return false;
		lines_skip(lines, line.len);
	}
	if (lines->at_eof && !finish(sheet, err))
		return false;
	memset(buf_reserve(&records->buf, SCAN_WIDTH), 0, SCAN_WIDTH);
	records->whole = records->buf.len;
	return true;
}

static bool read_more(struct sheet *sheet, struct err *err)
{
	struct lines *lines = &sheet->reader->lines;
	size_t searched = lines_unread(lines).len;

	if (!lines_fill(lines, err))
		return fail(err, err->code, "%s: %s", sheet->reader->name, err->text);
	struct str unread = lines_unread(lines);
	struct str fresh = { unread.ptr + searched, unread.len - searched };

	/* Or a long line would be searched from its start after each read. */
	return (!lines->at_eof && !first_line(fresh, false).len) || convert(sheet, err);
}

static bool read_first_rows(struct sheet *sheet, struct err *err)
{
	if (!convert(sheet, err))
		return false;
	while (!sheet->at_eof && !sheet->row_count)
		if (!read_more(sheet, err))
			return false;
	return true;
}

static void announce_columns(struct sheet *sheet)
{
	array_each(column, &sheet->header) {
		if (column->type == COLUMN_TYPES)
			column->type = COLUMN_TEXT;
		if (column->name)
			columns_add(&sheet->reader->columns, column->name, column->type);
	}
	sheet->reader->lines.number = sheet->header_line;
	sheet->types_changed = false;
}

static enum item end_section(struct sheet *sheet)
{
	sheet->state = sheet->types_changed ? SHEET_SECTION : SHEET_DONE;
	sheet->reader->fields.line = STR("#end");
	return ITEM_END;
}

static enum item next_row(struct sheet *sheet, struct err *err)
{
	while (!sheet->types_changed) {
		if (lines_take(&sheet->records, &sheet->reader->fields)) {
			sheet->reader->lines.number =
				sheet->record_lines.items[sheet->records.number - 1];
			return ITEM_RECORD;
		}
		if (sheet->at_eof)
			break;
		sheet->said_drained = !sheet->said_drained;
		if (sheet->said_drained)
			return ITEM_DRAINED;
		if (!read_more(sheet, err))
			return ITEM_FAILED;
	}
	return end_section(sheet);
}

enum item sheet_next(struct sheet *sheet, struct err *err)
{
	if (sheet->state == SHEET_START && !read_first_rows(sheet, err))
		return ITEM_FAILED;
	switch (sheet->state) {
	case SHEET_START:
	case SHEET_SECTION:
		columns_free(&sheet->reader->columns);
		sheet->reader->kind = STREAM_TABLE;
		sheet->reader->fields.line = STR(STREAM_MAGIC "\t1\ttable");
		sheet->state = SHEET_COLUMNS;
		return ITEM_SECTION;
	case SHEET_COLUMNS:
		announce_columns(sheet);
		sheet->state = SHEET_ROWS;
		return ITEM_COLUMNS;
	case SHEET_ROWS:
		return next_row(sheet, err);
	default:
		return ITEM_EOF;
	}
}
