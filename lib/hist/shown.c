#include "hist/shown.h"

static bool is_below(const struct report *report, const struct report_event *event,
		     const struct report_node *node)
{
	const struct report_spec *spec = report->spec;

	return node->self->samples < spec->min_samples ||
	       (spec->percent_limit > 0 &&
		!weight_reaches(report_weight(report, node), event->base, spec->percent_limit));
}

static void limit_event(const struct report *report, struct report_event *event)
{
	uint64_t room = report->spec->max_rows ?: UINT64_MAX;

	array_each(row, &event->rows) {
		(*row)->hidden = !room || is_below(report, event, *row);
		room -= !(*row)->hidden;
	}
}

/* A line of a group's table has a row of each event, and is shown if any of them is large enough.
 */
static void limit_group(struct report *report)
{
	enum line { BELOW, LARGE_ENOUGH, SHOWN };
	SCOPED(dict_free) struct dict lines = DICT_OF(enum line);
	uint64_t room = report->spec->max_rows ?: UINT64_MAX;
	size_t count = report->event_count, first = report->spec->sort_event;

	for (size_t i = 0; i < count; i++)
		array_each(row, &report->events[i].rows)
			if (!is_below(report, &report->events[i], *row))
				*(enum line *)dict_put(&lines, report_keys(*row), NULL) =
					LARGE_ENOUGH;
	for (size_t i = 0; i < count; i++) {
		array_each(row, &report->events[!i ? first : i <= first ? i - 1 : i].rows) {
			enum line *line = dict_put(&lines, report_keys(*row), NULL);

			if (*line == LARGE_ENOUGH && room) {
				*line = SHOWN;
				room--;
			}
			(*row)->hidden = *line != SHOWN;
		}
	}
}

static void add_up_hidden(struct report_event *event)
{
	array_each(row, &event->rows) {
		if ((*row)->hidden) {
			event->hidden_rows++;
			amount_add(&event->hidden, report_amount(*row));
			continue;
		}
		for (struct report_total *total = (*row)->parent; total && !total->has_shown_rows;
		     total = total->node.parent)
			total->has_shown_rows = true;
	}
}

void shown_settle(struct report *report)
{
	const struct report_spec *spec = report->spec;

	if (spec->percent_limit == 0 && !spec->max_rows && !spec->min_samples)
		return;
	if (spec->group)
		limit_group(report);
	for (size_t i = 0; i < report->event_count; i++) {
		if (!spec->group)
			limit_event(report, &report->events[i]);
		add_up_hidden(&report->events[i]);
	}
	dict_each(struct report_total, total, &report->totals)
		total->node.hidden =
			total->node.parent && !total->has_shown_rows &&
			(spec->max_rows || is_below(report, total->event, &total->node));
}
