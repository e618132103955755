#include "pmu-top/feed.h"

#include "base/file.h"
#include "common/stage.h"
#include "render/value.h"
#include "stream/meta.h"

static void pass_on(struct top *top, struct str line)
{
	size_t start = top->unsent.len;

	buf_add(&top->unsent, line);
	buf_add_char(&top->unsent, '\n');
	/* Without keys, nothing is ever looked at twice but by an annotation. */
	if (top->is_interactive || top->symbol)
		recent_add(&top->recent, (struct str){ top->unsent.data + start, line.len + 1 });
}

static void take_record(struct top *top, const struct fields *fields)
{
	struct str mode = value_of(fields, top->mode_column);

	top->caveats.samples++;
	if (top->is_paused)
		return;
	top->traffic.samples++;
	top->traffic.kernel += str_ends(mode, "k");
	top->traffic.user += str_ends(mode, "u");
	pass_on(top, fields->line);
}

static void take_columns(struct top *top, const struct reader *reader)
{
	SCOPED(buf_free) struct buf lines = { 0 };

	top->has_columns = true;
	top->has_stacks = columns_find(&reader->columns, "stack") >= 0;
	top->mode_column = columns_find(&reader->columns, "mode");
	columns_write(&reader->columns, &lines);
	pass_on(top, (struct str){ lines.data, lines.len - 1 });
}

/* The last section is left open, so that histo goes on answering. */
static void take_section(struct top *top)
{
	if (top->in_section)
		pass_on(top, STR("#end"));
	top->in_section = true;
	pass_on(top, input_line(&top->input));
}

static void take_meta(struct top *top, struct str line)
{
	uint64_t lost;

	if (str_is(meta_name(line), "lost") && meta_get_u64(line, "samples", &lost))
		top->lost += lost;
	if (!str_is(meta_name(line), "refresh"))
		pass_on(top, line);
}

void feed_read(struct top *top)
{
	struct input *input = &top->input;
	enum item item;

	while ((item = input_next(input)) != ITEM_DRAINED && item != ITEM_EOF) {
		if (item == ITEM_RECORD) {
			take_record(top, &input->reader.fields);
			continue;
		}
		caveats_take(&top->caveats, item, input_line(input));
		if (item == ITEM_META)
			take_meta(top, input_line(input));
		else if (item == ITEM_SECTION)
			take_section(top);
		else if (item == ITEM_COLUMNS)
			take_columns(top, &input->reader);
	}
	top->has_ended = item == ITEM_EOF;
	/* If histo has failed, it says why at the next refresh. */
	file_write_all(top->histo.to, buf_str(&top->unsent));
	top->unsent.len = 0;
}
