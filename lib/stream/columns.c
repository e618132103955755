#include "stream/columns.h"

#include <errno.h>

#include "stream/format.h"

const char *const column_type_names[COLUMN_TYPES] = { "text", "int", "hex", "real", "time" };

void columns_add(struct columns *columns, const char *name, enum column_type type)
{
	array_push(columns,
		   (struct column){ xstrdup(name), xstrdup(column_type_names[type]), type });
}

void columns_add_copy(struct columns *columns, const struct column *column)
{
	struct column copy = { xstrdup(column->name), xstrdup(column->type_name), column->type };

	array_push(columns, copy);
}

int columns_find(const struct columns *columns, const char *name)
{
	for (size_t i = 0; i < columns->count; i++)
		if (strcmp(columns->items[i].name, name) == 0)
			return (int)i;
	return -1;
}

void columns_list(const struct columns *columns, struct buf *out)
{
	for (size_t i = 0; i < columns->count; i++)
		buf_printf(out, "%s%s", i ? ", " : "", columns->items[i].name);
}

void columns_free(struct columns *columns)
{
	array_each(column, columns) {
		free(column->name);
		free(column->type_name);
	}
	array_free(columns);
}

void columns_write(const struct columns *columns, struct buf *out)
{
	buf_add_text(out, "#fields");
	array_each(column, columns)
		buf_printf(out, "\t%s", column->name);
	buf_add_text(out, "\n#types");
	array_each(column, columns)
		buf_printf(out, "\t%s", column->type_name);
	buf_add_char(out, '\n');
}

bool columns_parse_fields(struct columns *columns, struct str line, struct err *err)
{
	struct str field;

	str_split(&line, '\t', &field);
	while (str_split(&line, '\t', &field)) {
		AUTO_FREE char *name = str_dup(field);

		if (!*name)
			return fail(err, EINVAL, "column %zu has no name", columns->count + 1);
		if (columns->count == STREAM_MAX_COLUMNS)
			return fail(err, E2BIG, "more than %d columns", STREAM_MAX_COLUMNS);
		if (columns_find(columns, name) >= 0)
			return fail(err, EINVAL, "two columns are named \"%s\"", name);
		columns_add(columns, name, COLUMN_TEXT);
	}
	return columns->count || fail(err, EINVAL, "#fields names no column");
}

bool columns_parse_types(struct columns *columns, struct str line, struct err *err)
{
	struct str field;
	size_t count = 0;

	str_split(&line, '\t', &field);
	for (; str_split(&line, '\t', &field); count++) {
		if (count >= columns->count)
			continue;
		struct column *column = &columns->items[count];

		free(column->type_name);
		column->type_name = str_dup(field);
		for (enum column_type type = 0; type < COLUMN_TYPES; type++)
			if (str_is(field, column_type_names[type]))
				column->type = type;
	}
	if (count != columns->count)
		return fail(err, EINVAL, "#types has %zu entries, but #fields has %zu", count,
			    columns->count);
	return true;
}
