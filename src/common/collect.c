#include "common/collect.h"

#include <errno.h>

#include "common/stage.h"
#include "hist/suspect.h"

static void take_item(struct intake *intake, const struct input *input, enum item item)
{
	const struct reader *reader = &input->reader;
	struct err err;

	if (item == ITEM_COLUMNS && !intake_columns(intake, reader->kind, &reader->columns, &err))
		stage_fail(err.code == ENOENT ? STATUS_USAGE : STATUS_FAILURE, "%s: %s",
			   reader->name, err.text);
	if (item == ITEM_META && !intake_meta(intake, input_line(input), &err))
		input_fail(input, "%s", err.text);
}

static bool check_sheet_row(const struct records *records, const struct intake *intake,
			    struct err *err)
{
	/* Spreadsheets separate with semicolons where numbers are written 1.234,5. */
	bool points_are_decimal = records->sheet.separator != ';' || records->separator;

	return suspect_check(intake, &records->input.reader.fields, points_are_decimal, err);
}

/* False at the end of the input. */
static bool read_section(struct records *records, struct intake *intake,
			 collect_columns_fn *on_columns, void *context)
{
	struct input *input = &records->input;
	bool in_section = false;
	struct err err;

	for (enum item item; (item = records_next(records)) != ITEM_EOF;) {
		if (item == ITEM_RECORD) {
			if ((records->file == RECORDS_SHEET &&
			     !check_sheet_row(records, intake, &err)) ||
			    !intake_record(intake, &input->reader.fields, &err))
				input_fail(input, "%s", err.text);
			continue;
		}
		in_section |= item == ITEM_SECTION;
		if (in_section && (item == ITEM_END || item == ITEM_ERROR || item == ITEM_CUT)) {
			intake_close_section(intake,
					     item == ITEM_END ? input_line(input) : STR(""));
			return true;
		}
		if (item == ITEM_COLUMNS)
			on_columns(&input->reader, context);
		take_item(intake, input, item);
	}
	return false;
}

void collect(struct records *records, struct hist *hist, collect_columns_fn *on_columns,
	     void *context)
{
	SCOPED(intake_free) struct intake intake;

	intake_init(&intake, hist);
	while (read_section(records, &intake, on_columns, context))
		continue;
}

bool collect_run(struct records *records, struct hist *hist, collect_columns_fn *on_columns,
		 void *context)
{
	SCOPED(intake_free) struct intake intake;

	intake_init(&intake, hist);
	while (read_section(records, &intake, on_columns, context))
		if (records->sheet.state != SHEET_SECTION)
			return true;
	return false;
}

void collect_add_key(struct hist_spec *spec, struct str spelling)
{
	AUTO_FREE char *typed = str_dup(str_trim(spelling));
	const char *name = key_canonical(typed);

	if (*name && strcmp(name, "event") != 0 && !key_is_figure(name) &&
	    hist_find_key(spec, name) < 0)
		array_push(&spec->keys, xstrdup(name));
}

void collect_add_keys(struct hist_spec *spec, const char *list)
{
	for (struct str rest = str_of(list), name; str_split(&rest, ',', &name);)
		collect_add_key(spec, name);
}

bool collect_add_own_keys(struct hist_spec *spec, const struct reader *reader)
{
	if (!intake_is_summed(reader->kind, &reader->columns))
		return false;
	array_each(column, &reader->columns)
		collect_add_key(spec, str_of(column->name));
	return true;
}
