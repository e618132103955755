#include "csv/row.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/param.h>

#include "base/num.h"
#include "csv/cell.h"
#include "csv/header.h"
#include "stream/escape.h"

static struct str cell_at(const struct sheet *sheet, size_t index)
{
	size_t start = index ? sheet->cell_ends.items[index - 1] : 0;

	return (struct str){ buf_str(&sheet->cells).ptr + start,
			     sheet->cell_ends.items[index] - start };
}

static bool is_one_of(const char *name, const char *const *names)
{
	while (*names && strcmp(*names, name) != 0)
		names++;
	return *names;
}

static bool add_column(struct sheet *sheet, struct str cell, struct err *err)
{
	/* A thread may be called 1. */
	static const char *const texts[] = { "event", "comm", "dso", "sym", "host", NULL };
	static const char *const spelt[] = { "stack", "args", NULL };
	AUTO_FREE char *name = header_fold(cell_unguard(cell));
	bool is_spelt = is_one_of(name, spelt);

	array_each(column, &sheet->header)
		if (column->name && strcmp(column->name, name) == 0)
			return fail(err, EINVAL, "two columns are named \"%s\"", name);
	array_push(&sheet->header,
		   (struct sheet_column){ *name ? xstrdup(name) : NULL,
					  is_spelt || is_one_of(name, texts) ? COLUMN_TEXT
									     : COLUMN_TYPES,
					  is_spelt });
	return true;
}

static bool take_header(struct sheet *sheet, struct err *err)
{
	size_t numbers = 0, names = 0;
	double number;

	for (size_t i = 0; i < sheet->cell_ends.count; i++) {
		names += cell_at(sheet, i).len != 0;
		numbers += num_parse_real(cell_at(sheet, i), &number);
	}
	if (numbers * 2 >= names || num_parse_real(cell_at(sheet, 0), &number))
		return fail(
			err, EINVAL,
			"this row holds numbers, but CSV must start with a header row of names");
	sheet->header_line = sheet->row_line;
	for (size_t i = 0; i < sheet->cell_ends.count; i++)
		if (!add_column(sheet, cell_at(sheet, i), err))
			return false;
	return true;
}

/* As `cat` of two files leaves it. With one column, it could be a value. */
static bool repeats_header(const struct sheet *sheet)
{
	if (sheet->header.count < 2 || sheet->cell_ends.count != sheet->header.count)
		return false;
	for (size_t i = 0; i < sheet->header.count; i++) {
		const char *name = sheet->header.items[i].name ?: "";
		struct str cell = cell_at(sheet, i);

		if (cell.len != strlen(name) ||
		    (cell.len && (cell.ptr[0] | ' ') != (name[0] | ' ')))
			return false;
		AUTO_FREE char *folded = header_fold(cell);

		if (strcmp(folded, name) != 0)
			return false;
	}
	return true;
}

static enum column_type type_of(struct str cell, const char *name)
{
	enum column_type type = cell_type(cell);
	uint64_t time_ns;

	if (type == COLUMN_REAL && strcmp(name, "time") == 0 && cell.len > 10 &&
	    cell.ptr[cell.len - 10] == '.' && num_parse_seconds(cell, &time_ns))
		return COLUMN_TIME;
	return type;
}

static void add_value(struct sheet *sheet, struct sheet_column *column, struct str cell)
{
	if (cell.len && column->type != COLUMN_TEXT) {
		enum column_type type = type_of(cell, column->name);

		if (column->type != COLUMN_TYPES)
			type = cell_common_type(column->type, type);
		sheet->types_changed |= type != column->type && column->type != COLUMN_TYPES;
		column->type = type;
	}
	if (column->is_spelt)
		escape_message(&sheet->records.buf, cell_unguard(cell));
	else
		escape_text(&sheet->records.buf, cell_unguard(cell));
	buf_add_char(&sheet->records.buf, '\t');
}

static bool misfit(const struct sheet *sheet, struct err *err)
{
	if (!sheet->row_count || (sheet->header.count == 1 && sheet->cell_ends.count > 2))
		return fail(err, EINVAL,
			    "%s; if line %" PRIu64 " is a title above the header, remove it",
			    err->text, sheet->header_line);
	if (sheet->separator == ',' && sheet->cell_ends.count > sheet->header.count)
		return fail(err, EINVAL,
			    "%s; is there a decimal comma, or another that needs quotes?",
			    err->text);
	return false;
}

static bool check_shape(const struct sheet *sheet, struct err *err)
{
	size_t count = sheet->cell_ends.count;

	for (size_t i = 0; i < MAX(count, sheet->header.count); i++) {
		bool has_name = i < sheet->header.count && sheet->header.items[i].name;

		if (has_name ? i < count : i >= count || !cell_at(sheet, i).len)
			continue;
		if (has_name || i >= sheet->header.count)
			fail(err, EINVAL, "%zu cell%s where the header has %zu", count,
			     count == 1 ? "" : "s", sheet->header.count);
		else
			fail(err, EINVAL, "column %zu has a value but no name in the header",
			     i + 1);
		return misfit(sheet, err);
	}
	return true;
}

bool row_finish(struct sheet *sheet, struct err *err)
{
	struct buf *out = &sheet->records.buf;

	if (!sheet->cells.len)
		return true;
	if (!sheet->header.count)
		return take_header(sheet, err);
	if (repeats_header(sheet))
		return true;
	if (!check_shape(sheet, err))
		return false;
	for (size_t i = 0; i < sheet->header.count; i++)
		if (sheet->header.items[i].name)
			add_value(sheet, &sheet->header.items[i], cell_at(sheet, i));
	out->data[out->len - 1] = '\n';
	array_push(&sheet->record_lines, sheet->row_line);
	sheet->row_count++;
	return true;
}
