#include "common/collect.h"

#include <errno.h>

#include "common/stage.h"
#include "hist/suspect.h"

static void bind_columns(const struct collector *collector, struct intake *intake)
{
	const struct reader *reader = &collector->records->input.reader;
	struct err err;

	collector->on_columns(reader, &intake->section.catalog, collector->context);
	if (!intake_columns(intake, reader->kind, &reader->columns, &err))
		stage_fail(err.code == ENOENT ? STATUS_USAGE : STATUS_FAILURE, "%s: %s",
			   reader->name, err.text);
}

/* Tracepoints may be described after the columns, or by nothing but their first record. */
static bool waits_for_record(const struct reader *reader)
{
	return reader->kind != STREAM_HISTOGRAM && columns_find(&reader->columns, "args") >= 0 &&
	       columns_find(&reader->columns, "event") >= 0;
}

static void bind_at_record(const struct collector *collector, struct intake *intake)
{
	const struct input *input = &collector->records->input;
	const struct columns *columns = &input->reader.columns;

	catalog_take_record(&intake->section.catalog,
			    input_field(input, columns_find(columns, "event")),
			    input_field(input, columns_find(columns, "args")));
	bind_columns(collector, intake);
}

static bool check_sheet_row(const struct records *records, struct intake *intake, struct err *err)
{
	char guessed_separator = records->separator ? '\0' : records->sheet.separator;

	return suspect_check(intake, &records->input.reader.fields, guessed_separator, err);
}

static inline void take_record(const struct records *records, struct intake *intake)
{
	struct err err;

	if ((records->file == RECORDS_SHEET && !check_sheet_row(records, intake, &err)) ||
	    !intake_record(intake, &records->input.reader.fields, &err))
		input_fail(&records->input, "%s", err.text);
}

/* False at the end of the input. */
static bool read_section(const struct collector *collector, struct intake *intake)
{
	struct records *records = collector->records;
	struct input *input = &records->input;
	bool in_section = false, is_waiting = false;
	struct err err;

	for (enum item item; (item = records_next(records)) != ITEM_EOF;) {
		if (item == ITEM_RECORD) {
			if (is_waiting)
				bind_at_record(collector, intake);
			is_waiting = false;
			take_record(records, intake);
			continue;
		}
		in_section |= item == ITEM_SECTION;
		if (in_section && (item == ITEM_END || item == ITEM_ERROR || item == ITEM_CUT)) {
			if (is_waiting)
				bind_columns(collector, intake);
			if (!intake_close_section(intake,
						  item == ITEM_END ? input_line(input) : STR("")))
				input_fail(input, NUM_SUM_TOO_LARGE);
			return true;
		}
		if (item == ITEM_COLUMNS) {
			is_waiting = waits_for_record(&input->reader);
			if (!is_waiting)
				bind_columns(collector, intake);
		}
		if (item == ITEM_META && !intake_meta(intake, input_line(input), &err))
			input_fail(input, "%s", err.text);
		if (collector->on_item)
			collector->on_item(intake, item, collector->context);
	}
	return false;
}

void collect_all(const struct collector *collector)
{
	SCOPED(intake_free) struct intake intake;

	intake_init(&intake, collector->hist);
	while (read_section(collector, &intake))
		continue;
}

bool collect_run(const struct collector *collector)
{
	SCOPED(intake_free) struct intake intake;

	intake_init(&intake, collector->hist);
	while (read_section(collector, &intake))
		if (collector->records->sheet.state != SHEET_SECTION)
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
