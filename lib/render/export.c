#include "render/export.h"

#include "csv/cell.h"
#include "render/json.h"
#include "render/plain.h"
#include "render/text.h"
#include "stream/escape.h"

static void forget_columns(struct export *export)
{
	array_each(column, &export->columns)
		buf_free(&column->lead);
	array_free(&export->columns);
}

static struct str decode(struct export *export, struct str spelt)
{
	export->bytes.len = 0;
	if (export->to_terminal && export->separator.ptr)
		text_add_name(&export->bytes, spelt);
	else
		escape_decode(&export->bytes, spelt);
	return buf_str(&export->bytes);
}

void export_choose(struct export *export, const struct columns *columns,
		   const struct choice *choice)
{
	forget_columns(export);
	array_each(index, &choice->shown) {
		const struct column *column = &columns->items[*index];
		struct export_column chosen = {
			*index,
			.is_number = column->type != COLUMN_TEXT && column->type != COLUMN_HEX,
			.stays_escaped =
				!strcmp(column->name, "stack") || !strcmp(column->name, "args"),
		};

		if (!export->separator.ptr) {
			buf_add_char(&chosen.lead, export->columns.count ? ',' : '{');
			json_add_string(&chosen.lead, decode(export, str_of(column->name)));
			buf_add_char(&chosen.lead, ':');
		} else if (export->columns.count) {
			buf_add(&chosen.lead, export->separator);
		}
		memset(buf_reserve(&chosen.lead, SCAN_WIDTH), 0, SCAN_WIDTH); /* for plain_copy */
		array_push(&export->columns, chosen);
	}
}

void export_header(struct export *export, const struct columns *columns, struct buf *out)
{
	array_each(column, &export->columns) {
		buf_add(out, buf_str(&column->lead));
		cell_write(out, decode(export, str_of(columns->items[column->index].name)),
			   export->separator, export->guard);
	}
	buf_add_char(out, '\n');
}

static bool skip_digits(struct str *text)
{
	const char *start = text->ptr;

	while (text->len && (unsigned char)(*text->ptr - '0') < 10)
		*text = (struct str){ text->ptr + 1, text->len - 1 };
	return text->ptr != start;
}

/* By JSON's grammar. Any stage can put anything in a column of numbers; that is then text. */
static bool is_number(struct str text)
{
	str_skip(&text, "-");
	if (!str_skip(&text, "0") && !skip_digits(&text))
		return false;
	if (str_skip(&text, ".") && !skip_digits(&text))
		return false;
	if (!str_skip(&text, "e") && !str_skip(&text, "E"))
		return !text.len;
	if (!str_skip(&text, "+"))
		str_skip(&text, "-");
	return skip_digits(&text) && !text.len;
}

/* The raw bytes of a value that is not plain. */
static struct str bytes_of(struct export *export, const struct export_column *column,
			   struct str value)
{
	if (!column->stays_escaped)
		return decode(export, value);
	if (!export->to_terminal || !export->separator.ptr)
		return value;
	export->bytes.len = 0;
	escape_message(&export->bytes, value);
	return buf_str(&export->bytes);
}

/* Whether plain text surely needs neither a guard, nor quotes for the blanks around it. */
static bool has_tame_ends(struct str value)
{
	return !value.len || (value.ptr[0] >= '0' && value.ptr[0] != '=' && value.ptr[0] != '@' &&
			      value.ptr[value.len - 1] != ' ');
}

static void add_cell(struct export *export, const struct export_column *column, struct str value,
		     bool is_plain, struct buf *out)
{
	if (is_plain && has_tame_ends(value))
		plain_copy(out, value);
	else
		cell_write(out, bytes_of(export, column, value), export->separator,
			   export->guard && !(column->is_number && is_number(value)));
}

static void add_json(struct export *export, const struct export_column *column, struct str value,
		     bool is_plain, struct buf *out)
{
	if (!value.len) {
		buf_add(out, STR("null"));
	} else if (column->is_number && is_number(value)) {
		plain_copy(out, value);
	} else if (is_plain) {
		buf_add_char(out, '"');
		plain_copy(out, value);
		buf_add_char(out, '"');
	} else {
		json_add_string(out, bytes_of(export, column, value));
	}
}

void export_record(struct export *export, const struct fields *fields, struct buf *out)
{
	const char *separator = export->separator.ptr;
	bool is_plain =
		plain_record(fields->line, '"', separator && *separator != '\t' ? *separator : '"');
	size_t start = out->len;

	array_each(column, &export->columns) {
		struct str value = fields_get(fields, column->index);

		plain_copy(out, buf_str(&column->lead));
		if (separator)
			add_cell(export, column, value, is_plain, out);
		else
			add_json(export, column, value, is_plain, out);
	}
	/* Readers skip a blank line, and the record with it. */
	if (out->len == start)
		buf_add(out, STR("\"\""));
	buf_add(out, export->separator.ptr ? STR("\n") : STR("}\n"));
}

void export_free(struct export *export)
{
	forget_columns(export);
	buf_free(&export->bytes);
}
