#include "render/summary.h"

#include <errno.h>
#include <stdio.h>

#include "stream/meta.h"

/* Shown only when asked for. Any other column that a stage has added is shown. */
static const char *const optional_columns[] = { "samples", "period", "event", "overhead_sys",
						"overhead_us" };

void summary_init(struct summary *summary)
{
	*summary = (struct summary){
		.events = DICT_OF(struct summary_event),
		.units = DICT_OF(struct str),
		.comms = DICT_OF(struct str),
	};
}

void summary_free(struct summary *summary)
{
	dict_each(struct summary_event, event, &summary->events) {
		array_free(&event->subtotals);
		array_free(&event->rows);
	}
	columns_free(&summary->columns);
	choice_free(&summary->choice);
	dict_free(&summary->events);
	dict_free(&summary->units);
	dict_free(&summary->comms);
	callgraph_free(&summary->calls);
	array_free(&summary->filters);
	arena_free(&summary->arena);
	buf_free(&summary->scratch);
}

static struct summary_event *event_named(struct summary *summary, struct str name)
{
	bool added;
	struct summary_event *event = dict_put(&summary->events, name, &added);

	if (added) {
		const struct str *unit = dict_find(&summary->units, name);

		event->name = dict_key(&summary->events, event);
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

bool summary_counts_branches(const struct summary *summary)
{
	return str_is(meta_get(summary->view, "weight"), "branches");
}

static bool take_columns(struct summary *summary, const struct columns *columns,
			 const struct look *look, struct err *err)
{
	array_each(column, columns)
		columns_add_copy(&summary->columns, column);
	summary->event_column = columns_find(columns, "event");
	if (summary->event_column < 0)
		return fail(err, EINVAL, "a histogram needs the column \"event\"");
	/* Whoever names a weight wants its sums. */
	const char *defaults =
		meta_get(summary->view, "weight").len && !summary_counts_branches(summary)
			? "children,overhead,period"
			: "children,overhead";

	if (!choice_settle(&summary->choice, columns, look, defaults, err))
		return false;
	for (size_t i = 0; summary->choice.is_default && i < columns->count; i++)
		if (!is_optional(columns->items[i].name))
			choice_show(&summary->choice, (int)i);
	return true;
}

static void take_record(struct summary *summary, const struct fields *fields)
{
	struct str line = arena_copy(&summary->arena, fields->line);
	struct str *values = arena_alloc(&summary->arena, fields->count * sizeof *values);

	for (int i = 0; i < (int)fields->count; i++)
		values[i] =
			(struct str){ line.ptr + fields->cuts[i] + 1, fields_get(fields, i).len };
	if (!summary->last_event ||
	    !str_equal(summary->last_event->name, values[summary->event_column]))
		summary->last_event = event_named(summary, values[summary->event_column]);
	array_push(&summary->last_event->rows,
		   (struct summary_entry){ values, summary->choice.keys.count,
					   .first_call = summary->calls.nodes.count });
	summary->takes_calls = false;
}

static struct str key_value(struct str line, size_t index)
{
	char key[32];

	snprintf(key, sizeof key, "key%zu", index + 1);
	return meta_get(line, key);
}

static bool take_total(struct summary *summary, struct str line, const struct look *look,
		       struct err *err)
{
	struct summary_event *event = event_named(summary, meta_get(line, "event"));
	const struct choice *choice = &summary->choice;
	uint64_t depth;

	if (!meta_get_u64(line, "depth", &depth) || (depth && depth >= choice->keys.count))
		return fail(err, EINVAL,
			    "#total needs a depth that is less than the number of #keys");
	if (depth && !look->hierarchy)
		return true;
	line = arena_copy(&summary->arena, line);
	if (!depth) {
		event->total = line;
		return true;
	}
	struct str *values = arena_alloc(&summary->arena, summary->columns.count * sizeof *values);

	for (size_t i = 0; i < summary->columns.count; i++)
		values[i] = meta_get(line, summary->columns.items[i].name);
	for (size_t i = 0; i < choice->keys.count; i++)
		values[choice->keys.items[i]] = key_value(line, i);
	array_push(&event->subtotals,
		   (struct summary_entry){ values, depth, str_is(meta_get(line, "hidden"), "1"),
					   str_is(meta_get(line, "mode"), "k") });
	return true;
}

/* A filter such as awk may have removed the record that the line describes. */
static void take_row_details(struct summary *summary, struct str line)
{
	summary->takes_calls = false;
	if (!summary->last_event || !str_equal(summary->last_event->name, meta_get(line, "event")))
		return;
	struct summary_entry *row = array_last(&summary->last_event->rows);

	for (size_t i = 0; i < summary->choice.keys.count; i++)
		if (!str_equal(row->values[summary->choice.keys.items[i]], key_value(line, i)))
			return;
	row->in_kernel = str_is(meta_get(line, "mode"), "k");
	summary->takes_calls = true;
}

static bool take_call(struct summary *summary, struct str line, struct err *err)
{
	if (!summary->takes_calls)
		return true;
	struct summary_entry *row = array_last(&summary->last_event->rows);

	return callgraph_add(&summary->calls, arena_copy(&summary->arena, line), !row->call_count++,
			     err);
}

static struct str comm_key(struct summary *summary, const char *column, struct str id,
			   struct str host)
{
	summary->scratch.len = 0;
	buf_printf(&summary->scratch, "%s\t%.*s\t%.*s", column, STR_ARG(id), STR_ARG(host));
	return buf_str(&summary->scratch);
}

static void take_comm(struct summary *summary, struct str line)
{
	const char *column = meta_get(line, "tid").ptr ? "tid" : "pid";
	struct str key = comm_key(summary, column, meta_get(line, column), meta_get(line, "host"));

	*(struct str *)dict_put(&summary->comms, key, NULL) =
		arena_copy(&summary->arena, meta_get(line, "name"));
}

struct str summary_comm(struct summary *summary, const struct summary_entry *entry, int column)
{
	int host = columns_find(&summary->columns, "host");
	const struct str *comm = dict_find(
		&summary->comms,
		comm_key(summary, summary->columns.items[column].name, entry->values[column],
			 host < 0 ? (struct str){ 0 } : entry->values[host]));

	return comm ? *comm : (struct str){ 0 };
}

static bool take_meta(struct summary *summary, struct str line, const struct look *look,
		      struct err *err)
{
	struct str name = meta_name(line);

	if (str_is(name, "call") || str_is(name, "chain"))
		return take_call(summary, line, err);
	if (str_is(name, "total"))
		return take_total(summary, line, look, err);
	if (str_is(name, "row"))
		take_row_details(summary, line);
	else if (str_is(name, "comm"))
		take_comm(summary, line);
	else if (str_is(name, "callgraph"))
		callgraph_take_style(&summary->calls, line);
	else if (str_is(name, "view"))
		summary->view = arena_copy(&summary->arena, line);
	else if (str_is(name, "filter"))
		array_push(&summary->filters, arena_copy(&summary->arena, line));
	else if (str_is(name, "event"))
		*(struct str *)dict_put(&summary->units, meta_get(line, "name"), NULL) =
			arena_copy(&summary->arena, meta_get(line, "unit"));
	choice_take_meta(&summary->choice, line);
	return true;
}

bool summary_take(struct summary *summary, enum item item, const struct reader *reader,
		  const struct look *look, struct err *err)
{
	if (item == ITEM_META)
		return take_meta(summary, reader->fields.line, look, err);
	if (item == ITEM_COLUMNS)
		return take_columns(summary, &reader->columns, look, err);
	if (item == ITEM_RECORD)
		take_record(summary, &reader->fields);
	if (item == ITEM_END)
		summary->end = arena_copy(&summary->arena, reader->fields.line);
	return true;
}
