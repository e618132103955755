#include "layout.h"

#include <errno.h>

#include "stream/format.h"

static bool has(const struct columns *columns, const char *name)
{
	return columns_find(columns, name) >= 0;
}

static void add_field(struct layout *layout, int column)
{
	if (!layout->parts.count || array_last(&layout->parts)->kind != PART_FIELDS ||
	    array_last(&layout->parts)->last != column - 1)
		array_push(&layout->parts, (struct part){ PART_FIELDS, column });
	array_last(&layout->parts)->last = column;
}

static void add_names(struct layout *layout, struct columns *output)
{
	array_push(&layout->parts, (struct part){ PART_NAMES });
	columns_add(output, "dso", COLUMN_TEXT);
	columns_add(output, "sym", COLUMN_TEXT);
	columns_add(output, "symoff", COLUMN_HEX);
}

static void add_extras(struct layout *layout, struct columns *output)
{
	array_push(&layout->parts, (struct part){ PART_EXTRAS });
	if (layout->adds_lines) {
		columns_add(output, "srcline", COLUMN_TEXT);
		columns_add(output, "srcfile", COLUMN_TEXT);
	}

	if (layout->adds_ids) {
		columns_add(output, "build_id", COLUMN_TEXT);
		columns_add(output, "vaddr", COLUMN_HEX);
	}
}

static void add_two(struct layout *layout, enum part_kind kind, const char *first,
		    const char *second, struct columns *output)
{
	array_push(&layout->parts, (struct part){ kind });
	columns_add(output, first, COLUMN_TEXT);
	columns_add(output, second, COLUMN_TEXT);
}

static void arrange(struct layout *layout, const struct columns *input, bool drops_stack,
		    struct columns *output)
{
	for (int column = 0; (size_t)column < input->count; column++) {
		if (column == layout->payload)
			add_two(layout, PART_TRACE, "trace", "args", output);
		if (column == layout->payload || (column == layout->stack && drops_stack))
			continue;
		columns_add_copy(output, &input->items[column]);
		if (column == layout->stack && layout->rewrites_stack)
			array_push(&layout->parts, (struct part){ PART_STACK });
		else if (column == layout->branches && layout->adds_names)
			array_push(&layout->parts, (struct part){ PART_BRANCHES });
		else
			add_field(layout, column);
		if (column == layout->ip && layout->adds_names)
			add_names(layout, output);
	}
	if (layout->adds_lines || layout->adds_ids)
		add_extras(layout, output);
	if (layout->adds_data) {
		array_push(&layout->parts, (struct part){ PART_INSTRUCTION });
		columns_add(output, "symbol_iaddr", COLUMN_TEXT);
		add_two(layout, PART_DATA, "dso_daddr", "symbol_daddr", output);
	}
}

static bool check(const struct layout *layout, const struct columns *output, struct err *err)
{
	if (layout->looks_up && (layout->pid < 0 || layout->ip < 0))
		return fail(err, EINVAL,
			    "there is no column \"%s\", without which nothing can be named",
			    layout->ip < 0 ? "ip" : "pid");
	if (layout->payload >= 0 && layout->event < 0)
		return fail(err, EINVAL,
			    "there is no column \"event\", without which a payload has no format");
	if (!output->count || output->count > STREAM_MAX_COLUMNS)
		return fail(err, E2BIG, "the output would have %zu columns, and must have 1 to %d",
			    output->count, STREAM_MAX_COLUMNS);
	array_each(column, output)
		if (columns_find(output, column->name) != column - output->items)
			return fail(
				err, EINVAL,
				"the input has a column \"%s\" already, and symbolize would add another",
				column->name);
	return true;
}

bool layout_plan(struct layout *layout, const struct columns *input, const struct options *options,
		 struct buf *out, struct err *err)
{
	SCOPED(columns_free) struct columns output = { 0 };

	*layout = (struct layout){
		.time = columns_find(input, "time"),
		.pid = columns_find(input, "pid"),
		.tid = columns_find(input, "tid"),
		.event = columns_find(input, "event"),
		.mode = columns_find(input, "mode"),
		.ip = columns_find(input, "ip"),
		.stack = columns_find(input, "stack"),
		.branches = columns_find(input, "branches"),
		.payload = columns_find(input, "payload"),
		.addr = columns_find(input, "addr"),
		.adds_names = !has(input, "sym"),
		.adds_lines = options->srcline && !has(input, "srcline"),
		.adds_ids = options->ids && !has(input, "vaddr"),
	};
	layout->adds_data = layout->adds_names && layout->addr >= 0;
	layout->rewrites_stack = layout->stack >= 0 && options->max_stack &&
				 (layout->adds_names || options->max_stack_given);
	layout->looks_up =
		layout->adds_names || layout->adds_lines || layout->adds_ids || options->dump;
	layout->adds_inlined = layout->rewrites_stack && layout->adds_names &&
			       !options->no_inline && !options->dump;
	layout->needs_binaries = layout->adds_inlined || layout->adds_lines || layout->adds_ids;
	arrange(layout, input, !options->max_stack, &output);
	layout->only_appends = layout->adds_names && layout->parts.count == 2 &&
			       layout->parts.items[0].kind == PART_FIELDS &&
			       layout->parts.items[0].first == 0 && !options->dump;
	if (!check(layout, &output, err))
		return false;
	if (options->dump)
		return true;
	if (options->raw_trace && layout->payload >= 0)
		buf_add(out, STR("#trace\traw=1\n"));
	columns_write(&output, out);
	return true;
}
