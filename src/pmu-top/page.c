#include "pmu-top/page.h"

#include <sys/param.h>

#include "base/clock.h"
#include "common/stage.h"
#include "render/grid.h"
#include "render/text.h"

const struct summary_entry *page_row(const struct top *top)
{
	const struct page *page = &top->page;

	return page->cursor < page->lines.count ? page->lines.items[page->cursor].entry : NULL;
}

struct str page_value(const struct top *top, const char *key)
{
	const struct summary_entry *row = page_row(top);
	int column = columns_find(&top->summary.columns, key);

	return row && choice_is_key(&top->summary.choice, column) ? row->values[column]
								  : (struct str){ 0 };
}

void page_identify(const struct top *top, const struct summary_entry *entry, struct buf *out)
{
	out->len = 0;
	for (size_t i = 0; i < entry->depth; i++) {
		buf_add(out, entry->values[top->summary.choice.keys.items[i]]);
		buf_add_char(out, '\t');
	}
}

void page_move(struct top *top, ptrdiff_t lines)
{
	struct page *page = &top->page;

	if (!page->lines.count)
		return;
	page->cursor = (size_t)MAX(
		0, MIN((ptrdiff_t)page->cursor + lines, (ptrdiff_t)page->lines.count - 1));
	const struct summary_entry *row = page_row(top);

	if (!row)
		return;
	page_identify(top, row, &page->selected);
	for (page->cursor_below = 0;
	     page->cursor_below < page->cursor &&
	     page->lines.items[page->cursor - page->cursor_below - 1].entry == row;)
		page->cursor_below++;
}

static void tell_traffic(const struct top *top, struct buf *out)
{
	const struct traffic *last = &top->last_traffic;

	if (top->has_ended) {
		buf_add(out, STR("Ended after "));
		text_add_count(out, top->caveats.samples, "sample");
	} else {
		text_add_count(
			out, last->length_ns ? last->samples * NS_PER_SECOND / last->length_ns : 0,
			"sample");
		buf_add(out, STR("/s"));
	}
	buf_add(out, STR(", kernel "));
	text_add_share(out, (double)last->kernel, (double)last->samples);
	buf_add(out, STR(", user "));
	text_add_share(out, (double)last->user, (double)last->samples);
	buf_printf(out, ", lost %ju; every ", (uintmax_t)top->lost);
	text_add_amount(out, (double)top->options.delay_ns, STR("ns"));
	buf_add_text(out, top->options.zero ? ", zeroed" : ", decaying");
	buf_add_text(out, top->is_paused ? "; paused\n" : "\n");
}

static void compose_header(struct top *top)
{
	SCOPED(buf_free) struct buf lines = { 0 };
	size_t events = top->summary.events.values.count;

	tell_traffic(top, &lines);
	if (top->is_interactive && events > 1 && !top->symbol)
		buf_printf(&lines, "Event %zu of %zu; E shows the next\n", top->event + 1, events);
	if (top->search && !top->symbol)
		buf_printf(&lines, "Only rows with \"%s\"\n", top->search);
	grid_draw_comment(&top->options.look, buf_str(&lines), COLOUR_BOLD, &top->page.header);
	lines.len = 0;
	top->caveats.notes_told = 0;
	caveats_tell(&top->caveats, &lines);
	grid_draw_comment(&top->options.look, buf_str(&lines), COLOUR_YELLOW, &top->page.header);
}

static bool matches(const struct top *top, struct buf *identity)
{
	SCOPED(buf_free) struct buf shown = { 0 };

	if (!top->search)
		return true;
	text_add_name(&shown, buf_str(identity));
	return strcasestr(buf_text(&shown), top->search);
}

/* text is the row's line, and then those of its call graph. */
static void add_row(struct top *top, const struct summary_entry *entry, struct str text,
		    struct buf *identity)
{
	struct page *page = &top->page;

	page_identify(top, entry, identity);
	if (!matches(top, identity))
		return;
	const bool *expanded = dict_find(&top->expanded, buf_str(identity));
	bool is_open = top->options.stdio || (expanded && *expanded), is_row = true;
	size_t start = page->lines.count;

	for (struct str line; (is_row || is_open) && str_split(&text, '\n', &line) && text.ptr;
	     is_row = false)
		array_push(&page->lines, (struct page_line){ line, entry });
	if (page->selected.len && str_equal(buf_str(identity), buf_str(&page->selected)))
		page->cursor = MIN(start + page->cursor_below, page->lines.count - 1);
}

/* It opens at its hottest instruction, in the middle of the screen. */
static void compose_annotation(struct top *top)
{
	struct str text = buf_str(&top->annotation);
	struct page *page = &top->page;

	for (struct str line; str_split(&text, '\n', &line) && text.ptr;) {
		if (!page->lines.count && str_starts(line, "#")) {
			buf_add(&page->header, (struct str){ line.ptr, line.len + 1 });
			continue;
		}
		if (!top->has_seen_hottest && top->hottest_offset &&
		    line.ptr == top->annotation.data + top->hottest_offset) {
			top->has_seen_hottest = true;
			page->cursor = page->lines.count;
			page->first =
				page->cursor - MIN(page->cursor, (size_t)MAX(page->height, 0) / 2);
		}
		array_push(&page->lines, (struct page_line){ line });
	}
}

static void compose_table(struct top *top)
{
	SCOPED(buf_free) struct buf identity = { 0 };
	struct table_part part = { top->event };
	struct page *page = &top->page;
	struct err err;

	if (!table_draw(&top->summary, &top->options.look, STR(""),
			top->is_interactive ? &part : NULL, &page->drawing, &err))
		stage_die(&err);
	struct str drawing = buf_str(&page->drawing);

	buf_add(&page->header, (struct str){ drawing.ptr, part.rows.count ? part.rows.items->offset
									  : drawing.len });
	array_each(row, &part.rows) {
		size_t end = row == array_last(&part.rows) ? drawing.len : row[1].offset;

		add_row(top, row->entry, str_between(drawing.ptr + row->offset, drawing.ptr + end),
			&identity);
	}
	array_free(&part.rows);
}

void page_compose(struct top *top)
{
	struct page *page = &top->page;

	page->header.len = page->drawing.len = page->lines.count = 0;
	if (top->event >= top->summary.events.values.count)
		top->event = 0;
	compose_header(top);
	if (top->symbol)
		compose_annotation(top);
	else
		compose_table(top);
	page->cursor = MIN(page->cursor, page->lines.count ? page->lines.count - 1 : 0);
}

void page_write(const struct page *page, struct buf *out)
{
	buf_add(out, buf_str(&page->header));
	array_each(line, &page->lines) {
		buf_add(out, line->text);
		buf_add_char(out, '\n');
	}
}
