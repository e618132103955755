#include "hist/report.h"

#include <errno.h>

#include "hist/callers.h"
#include "hist/order.h"
#include "hist/shown.h"

static const struct tally no_samples;

/* A row with no keys has the same text as its event's total. */
static struct str parent_text(struct str text)
{
	const char *tab = memrchr(text.ptr, '\t', text.len);

	return tab ? str_between(text.ptr, tab) : text;
}

static struct report_total *total_for(struct report *report, struct str text, size_t depth)
{
	bool added;
	struct report_total *total = dict_put(&report->totals, text, &added);

	if (!added)
		return total;
	total->node = (struct report_node){ dict_key(&report->totals, total), &total->sum,
					    .depth = (uint16_t)depth };
	if (depth)
		total->node.parent = total_for(report, parent_text(text), depth - 1);
	else
		hist_event(report->hist, text);
	return total;
}

static struct report_node new_row(struct report *report, struct str text, const struct tally *self)
{
	size_t depth = report->hist->spec->keys.count;

	return (struct report_node){ text, self,
				     total_for(report, parent_text(text), depth ? depth - 1 : 0),
				     tally_period(self), .depth = (uint16_t)depth };
}

struct report_node *report_row(struct report *report, struct str text)
{
	const struct tally *own = dict_find(&report->hist->rows, text);
	bool added;

	if (own)
		return &report->own_rows[dict_index(own)];
	struct report_node *row = dict_put(&report->caller_rows, text, &added);

	if (added)
		*row = new_row(report, dict_key(&report->caller_rows, row), &no_samples);
	return row;
}

static void add_own_rows(struct report *report)
{
	const struct dict *rows = &report->hist->rows;
	struct report_node *row = report->own_rows = xcalloc(rows->values.count + 1, sizeof *row);

	dict_each(struct tally, tally, rows) {
		*row = new_row(report, dict_key(rows, tally), tally);
		for (struct report_total *total = row->parent; total; total = total->node.parent) {
			tally_add(&total->sum, tally);
			total->node.children += row->children;
		}
		row++;
	}
}

static void add_events(struct report *report)
{
	const struct dict *events = &report->hist->events;

	report->events = xcalloc(events->values.count + 1, sizeof *report->events);
	dict_each(struct hist_event, known, events) {
		if (known->is_marker && !dict_find(&report->totals, dict_key(events, known)))
			continue;
		struct report_event *event = &report->events[report->event_count++];

		event->name = dict_key(events, known);
		event->hist = known;
		event->total = total_for(report, event->name, 0);
		event->total->event = event;
		event->hidden = known->missing;
		event->base = known->missing.period;
		if (report->spec->relative)
			event->base += report_weight(report, &event->total->node);
		else
			event->base += tally_period(&event->total->sum) + known->filtered.period;
	}
	dict_each(struct report_total, total, &report->totals)
		for (struct report_total *above = total; above && !total->event;
		     above = above->node.parent)
			total->event = above->event;
}

/* Samples that a filter took, and merged rows that had only children, leave empty nodes. */
static bool is_empty(const struct report_node *node)
{
	return !node->self->samples && !node->children && !node->stamp;
}

static void spell_stack(struct report *report, struct report_node *node, struct buf *scratch)
{
	scratch->len = 0;
	hist_spell(report->hist, node->text, scratch);
	node->text = arena_copy(&report->texts, buf_str(scratch));
}

static void list_row(struct report_node *row)
{
	if (is_empty(row))
		row->hidden = true;
	else
		array_push(&row->parent->event->rows, row);
}

static void list_rows(struct report *report)
{
	for (size_t i = 0; i < report->hist->rows.values.count; i++)
		list_row(&report->own_rows[i]);
	dict_each(struct report_node, row, &report->caller_rows)
		list_row(row);
	if (hist_find_key(report->hist->spec, "stack") < 0)
		return;
	SCOPED(buf_free) struct buf scratch = { 0 };

	for (size_t i = 0; i < report->event_count; i++)
		array_each(row, &report->events[i].rows)
			spell_stack(report, *row, &scratch);
	dict_each(struct report_total, total, &report->totals)
		spell_stack(report, &total->node, &scratch);
}

static void link_subtotals(struct report *report)
{
	ARRAY(struct report_node *) nodes = { 0 };

	dict_each(struct report_total, total, &report->totals)
		if (total->node.parent && !is_empty(&total->node))
			array_push(&nodes, &total->node);
	order_by_weight(report, nodes.items, nodes.count);
	order_by_time(report, nodes.items, nodes.count);
	for (size_t i = nodes.count; i--;) {
		struct report_total *total = (struct report_total *)nodes.items[i];

		total->next = total->node.parent->first_part;
		total->node.parent->first_part = total;
	}
	array_free(&nodes);
}

bool report_build(struct report *report, struct hist *hist, const struct report_spec *spec,
		  struct err *err)
{
	SCOPED(callers_free) struct callers callers;

	*report = (struct report){ hist, spec, .caller_rows = DICT_OF(struct report_node),
				   .totals = DICT_OF(struct report_total) };
	hist_check_types(hist);
	add_own_rows(report);
	callers_init(&callers, report);
	if (spec->children)
		callers_add_children(&callers);
	add_events(report);
	if (spec->sort_event && spec->sort_event >= report->event_count)
		return fail(err, EINVAL, "there is no event %zu; the input has %zu, counted from 0",
			    spec->sort_event, report->event_count);
	list_rows(report);
	for (size_t i = 0; i < report->event_count; i++)
		order_by_weight(report, report->events[i].rows.items, report->events[i].rows.count);
	shown_settle(report);
	for (size_t i = 0; i < report->event_count; i++)
		order_by_time(report, report->events[i].rows.items, report->events[i].rows.count);
	link_subtotals(report);
	if (spec->graph.mode != GRAPH_NONE)
		callers_find_starts(&callers);
	return true;
}

void report_free(struct report *report)
{
	for (size_t i = 0; i < report->event_count; i++)
		array_free(&report->events[i].rows);
	idmap_each(slot, &report->starts) {
		array_free((struct graph_starts *)slot->value);
		free(slot->value);
	}
	idmap_free(&report->starts);
	free(report->events);
	free(report->own_rows);
	dict_free(&report->caller_rows);
	dict_free(&report->totals);
	arena_free(&report->texts);
}
