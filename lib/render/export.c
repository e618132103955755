#include "render/export.h"

#include <ctype.h>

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

/* Nearly every cell is, and then needs neither quotes nor a guard. */
static bool is_bare(struct str value, struct str separator)
{
	return value.len && (isalnum((unsigned char)value.ptr[0]) || value.ptr[0] == '[') &&
	       value.ptr[value.len - 1] != ' ' &&
	       plain_length(value, separator.ptr[0], '"') == value.len;
}

static void add_cell(struct export *export, const struct export_column *column, struct str value,
		     bool has_escapes, struct buf *out)
{
	if (column->stays_escaped && export->to_terminal) {
		export->bytes.len = 0;
		escape_message(&export->bytes, value);
		value = buf_str(&export->bytes);
	} else if (!column->stays_escaped && (has_escapes || export->to_terminal)) {
		value = decode(export, value);
	}
	if (is_bare(value, export->separator))
		buf_add(out, value);
	else
		cell_write(out, value, export->separator,
			   export->guard && !(column->is_number && is_number(value)));
}

static void add_json(struct export *export, const struct export_column *column, struct str value,
		     bool has_escapes, struct buf *out)
{
	if (!value.len)
		buf_add(out, STR("null"));
	else if (column->is_number && is_number(value))
		buf_add(out, value);
	else
		json_add_string(out, has_escapes && !column->stays_escaped ? decode(export, value)
									   : value);
}

void export_record(struct export *export, const struct fields *fields, struct buf *out)
{
	bool has_escapes = memchr(fields->line.ptr, '\\', fields->line.len);
	size_t start = out->len;

	array_each(column, &export->columns) {
		struct str value = fields_get(fields, column->index);

		buf_add(out, buf_str(&column->lead));
		if (export->separator.ptr)
			add_cell(export, column, value, has_escapes, out);
		else
			add_json(export, column, value, has_escapes, out);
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
