#include "render/report.h"

#include <errno.h>
#include <stdio.h>

#include "stream/meta.h"

/* Shown only when asked for. Any other column that a stage has added is shown. */
static const char *const optional_columns[] = { "samples", "period", "event", "overhead_sys",
						"overhead_us" };

void report_init(struct report *report)
{
	*report = (struct report){
		.events = DICT_OF(struct report_event),
		.units = DICT_OF(struct str),
		.comms = DICT_OF(struct str),
	};
}

void report_free(struct report *report)
{
	dict_each(struct report_event, event, &report->events) {
		array_free(&event->subtotals);
		array_free(&event->rows);
	}
	columns_free(&report->columns);
	choice_free(&report->choice);
	dict_free(&report->events);
	dict_free(&report->units);
	dict_free(&report->comms);
	callgraph_free(&report->calls);
	array_free(&report->filters);
	arena_free(&report->arena);
	buf_free(&report->scratch);
}

static struct report_event *event_named(struct report *report, struct str name)
{
	bool added;
	struct report_event *event = dict_put(&report->events, name, &added);

	if (added) {
		const struct str *unit = dict_find(&report->units, name);

		event->name = dict_key(&report->events, event);
		event->unit = unit ? *unit : (struct str){ 0 };
	}
	return event;
}

static bool is_optional(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(optional_columns); i++)
		if (strcmp(name, optional_columns[i]) == 0)
			return true;
	return false;
}

static bool take_columns(struct report *report, const struct columns *columns,
			 const struct look *look, struct err *err)
{
	array_each(column, columns)
		columns_add_copy(&report->columns, column);
	report->event_column = columns_find(columns, "event");
	if (report->event_column < 0)
		return fail(err, EINVAL, "a histogram needs the column \"event\"");
	if (!choice_settle(&report->choice, columns, look, "children,overhead", err))
		return false;
	for (size_t i = 0; report->choice.is_default && i < columns->count; i++)
		if (!is_optional(columns->items[i].name))
			choice_show(&report->choice, (int)i);
	return true;
}

static void take_record(struct report *report, const struct fields *fields)
{
	struct str line = arena_copy(&report->arena, fields->line);
	struct str *values = arena_alloc(&report->arena, fields->count * sizeof *values);

	for (int i = 0; i < (int)fields->count; i++)
		values[i] =
			(struct str){ line.ptr + fields->cuts[i] + 1, fields_get(fields, i).len };
	if (!report->last_event ||
	    !str_equal(report->last_event->name, values[report->event_column]))
		report->last_event = event_named(report, values[report->event_column]);
	array_push(&report->last_event->rows,
		   (struct report_entry){ values, report->choice.keys.count,
					  .first_call = report->calls.nodes.count });
	report->takes_calls = false;
}

static struct str key_value(struct str line, size_t index)
{
	char key[32];

	snprintf(key, sizeof key, "key%zu", index + 1);
	return meta_get(line, key);
}

static bool take_total(struct report *report, struct str line, struct err *err)
{
	struct report_event *event = event_named(report, meta_get(line, "event"));
	const struct choice *choice = &report->choice;
	uint64_t depth;

	if (!meta_get_u64(line, "depth", &depth) || (depth && depth >= choice->keys.count))
		return fail(err, EINVAL,
			    "#total needs a depth that is less than the number of #keys");
	line = arena_copy(&report->arena, line);
	if (!depth) {
		event->total = line;
		return true;
	}
	struct str *values = arena_alloc(&report->arena, report->columns.count * sizeof *values);

	for (size_t i = 0; i < report->columns.count; i++)
		values[i] = meta_get(line, report->columns.items[i].name);
	for (size_t i = 0; i < choice->keys.count; i++)
		values[choice->keys.items[i]] = key_value(line, i);
	array_push(&event->subtotals,
		   (struct report_entry){ values, depth, str_is(meta_get(line, "hidden"), "1"),
					  str_is(meta_get(line, "mode"), "k") });
	return true;
}

/* A filter such as awk may have removed the record that the line describes. */
static void take_row_details(struct report *report, struct str line)
{
	report->takes_calls = false;
	if (!report->last_event || !str_equal(report->last_event->name, meta_get(line, "event")))
		return;
	struct report_entry *row = array_last(&report->last_event->rows);

	for (size_t i = 0; i < report->choice.keys.count; i++)
		if (!str_equal(row->values[report->choice.keys.items[i]], key_value(line, i)))
			return;
	row->in_kernel = str_is(meta_get(line, "mode"), "k");
	report->takes_calls = true;
}

static bool take_call(struct report *report, struct str line, struct err *err)
{
	if (!report->takes_calls)
		return true;
	struct report_entry *row = array_last(&report->last_event->rows);

	return callgraph_add(&report->calls, arena_copy(&report->arena, line), !row->call_count++,
			     err);
}

static struct str comm_key(struct report *report, const char *column, struct str id,
			   struct str host)
{
	report->scratch.len = 0;
	buf_printf(&report->scratch, "%s\t%.*s\t%.*s", column, STR_ARG(id), STR_ARG(host));
	return buf_str(&report->scratch);
}

static void take_comm(struct report *report, struct str line)
{
	const char *column = meta_get(line, "tid").ptr ? "tid" : "pid";
	struct str key = comm_key(report, column, meta_get(line, column), meta_get(line, "host"));

	*(struct str *)dict_put(&report->comms, key, NULL) =
		arena_copy(&report->arena, meta_get(line, "name"));
}

struct str report_comm(struct report *report, const struct report_entry *entry, int column)
{
	int host = columns_find(&report->columns, "host");
	const struct str *comm = dict_find(
		&report->comms,
		comm_key(report, report->columns.items[column].name, entry->values[column],
			 host < 0 ? (struct str){ 0 } : entry->values[host]));

	return comm ? *comm : (struct str){ 0 };
}

static bool take_meta(struct report *report, struct str line, struct err *err)
{
	struct str name = meta_name(line);

	if (str_is(name, "call") || str_is(name, "chain"))
		return take_call(report, line, err);
	if (str_is(name, "total"))
		return take_total(report, line, err);
	if (str_is(name, "row"))
		take_row_details(report, line);
	else if (str_is(name, "comm"))
		take_comm(report, line);
	else if (str_is(name, "callgraph"))
		callgraph_take_style(&report->calls, line);
	else if (str_is(name, "view"))
		report->view = arena_copy(&report->arena, line);
	else if (str_is(name, "filter"))
		array_push(&report->filters, arena_copy(&report->arena, line));
	else if (str_is(name, "event"))
		*(struct str *)dict_put(&report->units, meta_get(line, "name"), NULL) =
			arena_copy(&report->arena, meta_get(line, "unit"));
	choice_take_meta(&report->choice, line);
	return true;
}

bool report_take(struct report *report, enum item item, const struct reader *reader,
		 const struct look *look, struct err *err)
{
	if (item == ITEM_META)
		return take_meta(report, reader->fields.line, err);
	if (item == ITEM_COLUMNS)
		return take_columns(report, &reader->columns, look, err);
	if (item == ITEM_RECORD)
		take_record(report, &reader->fields);
	if (item == ITEM_END)
		report->end = arena_copy(&report->arena, reader->fields.line);
	return true;
}
