#include "pmu-diff/compare.h"

#include <math.h>

/* The chance that two sides which do not differ get any verdict at all. */
#define FALSE_ALARM 0.01
#define ASSUMED_SPREAD 0.02

struct pair {
	const struct figure *figures[2];
};

static const struct figure absent;

/* What is needed to judge any change in one event. */
struct scale {
	const struct comparison *comparison;
	const struct side_event *events[2];
	bool is_counts;
	double spread;
};

static double step_of_count(const struct scale *scale, const struct change *change)
{
	const struct side *const *sides = scale->comparison->sides;
	double count = fmax(change->figures[BASE]->weight / (double)sides[BASE]->sections,
			    change->figures[NEW]->weight / (double)sides[NEW]->sections);

	if (scale->events[BASE]->unit.len)
		return 0;
	/* Lone counts of rare events vary as samples do. Where the spread is measured, what is left
	 * is that a count is a whole number. */
	return sides[BASE]->runs + sides[NEW]->runs > 2 ? 1 / fmax(count, 1) : 1;
}

/* Periods vary, and the large ones make the noise: hence squares over weight, not the mean. */
static double step_of_sample(const struct figure *figure, const struct figure *total)
{
	if (figure->weight > 0)
		return figure->squares / figure->weight;
	return total->weight > 0 ? total->squares / total->weight : 0;
}

static void judge(const struct scale *scale, struct change *change, double probability)
{
	enum per per = scale->comparison->per;
	struct noise_side sides[2];
	double lost = 0;

	for (int i = BASE; i <= NEW; i++) {
		const struct side *side = scale->comparison->sides[i];
		const struct figure *figure = change->figures[i];
		double step = scale->is_counts ? step_of_count(scale, change)
					       : step_of_sample(figure, &scale->events[i]->total);

		if (per == PER_SECOND)
			step *= side->inverse_seconds / side->runs;
		sides[i] = (struct noise_side){ figure->series[per], side->runs, step };
		change->weights[i] = noise_mean(&sides[i]);
		if (side->samples)
			lost = fmax(lost, change->weights[i] * (double)side->lost /
						  (double)side->samples);
	}
	change->noise = noise_limit(&sides[BASE], &sides[NEW], scale->spread, probability) + lost;
	if (fabs(change_size(change)) <= change->noise)
		change->verdict = WITHIN_NOISE;
	else if (change_size(change) > 0)
		change->verdict = change->weights[BASE] > 0 ? GREW : APPEARED;
	else
		change->verdict = change->weights[NEW] > 0 ? SHRANK : WENT;
}

static int compare_changes(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	return COMPARE(fabs(change_size(b)), fabs(change_size(a))) ?:
		       COMPARE(change_size(b), change_size(a)) ?: COMPARE(b->weights[NEW], a->weights[NEW]) ?:
								   str_compare(a->text, b->text);
}

/* Of the chance of a false alarm, half is shared out evenly and half by weight, so that a thousand
 * small rows do not blind the test of a hot one. */
static void judge_rows(const struct scale *scale, struct event_changes *event, double probability)
{
	const struct side *const *sides = scale->comparison->sides;
	double whole = event->total.figures[BASE]->weight + event->total.figures[NEW]->weight;

	array_each(row, &event->rows) {
		double part = row->figures[BASE]->weight + row->figures[NEW]->weight;

		judge(scale, row,
		      probability *
			      (1 / (double)event->rows.count + (whole > 0 ? part / whole : 0)) / 2);
		/* It may only have been under a limit there. */
		if ((row->verdict == APPEARED && sides[BASE]->is_limited) ||
		    (row->verdict == WENT && sides[NEW]->is_limited))
			row->verdict = WITHIN_NOISE;
	}
	array_sort(&event->rows, compare_changes);
}

static void pair_rows(struct comparison *comparison, const struct shape *shape)
{
	SCOPED(buf_free) struct buf renamed = { 0 };

	roster_find_renames(&comparison->sides[BASE]->roster, &comparison->sides[NEW]->roster,
			    &comparison->renames);
	for (int i = BASE; i <= NEW; i++) {
		const struct dict *rows = &comparison->sides[i]->rows;

		dict_each(struct figure, figure, rows) {
			struct str text = dict_key(rows, figure);

			if (i == NEW && comparison->renames.values.count) {
				renamed.len = 0;
				roster_rename(&comparison->renames, &shape->keys, text, &renamed);
				text = buf_str(&renamed);
			}
			((struct pair *)dict_put(&comparison->pairs, text, NULL))->figures[i] =
				figure;
		}
	}
}

static void list_events(struct comparison *comparison)
{
	const struct dict *events = &comparison->sides[BASE]->events;

	dict_each(struct side_event, base, events) {
		struct str name = dict_key(events, base);
		const struct side_event *changed = dict_find(&comparison->sides[NEW]->events, name);

		if (changed && !base->uncounted && !changed->uncounted)
			array_push(
				&comparison->events,
				(struct event_changes){ { name, { &base->total, &changed->total } },
							base->unit });
	}
}

static void list_rows(const struct comparison *comparison, struct event_changes *event)
{
	dict_each(struct pair, pair, &comparison->pairs) {
		struct str text = dict_key(&comparison->pairs, pair), keys = text, name = { 0 };

		str_split(&keys, '\t', &name);
		if (str_equal(name, event->total.text))
			array_push(&event->rows,
				   (struct change){ text,
						    { pair->figures[BASE] ?: &absent,
						      pair->figures[NEW] ?: &absent } });
	}
}

static enum per choose_per(const struct side *base, const struct side *changed)
{
	size_t sections = base->sections + changed->sections;

	return base->stopped_sections + changed->stopped_sections == sections &&
			       base->timed_sections + changed->timed_sections == sections
		       ? PER_SECOND
		       : PER_RUN;
}

void compare(struct comparison *comparison, const struct side *base, const struct side *changed,
	     const struct options *options, const struct shape *shape)
{
	*comparison = (struct comparison){ { base, changed },
					   options->per == PERS ? choose_per(base, changed)
								: options->per,
					   DICT_OF(struct str),
					   DICT_OF(struct pair) };
	pair_rows(comparison, shape);
	list_events(comparison);
	array_each(event, &comparison->events) {
		struct scale scale = { comparison,
				       { dict_find(&base->events, event->total.text),
					 dict_find(&changed->events, event->total.text) },
				       shape->is_counts,
				       options->spread };
		double probability = FALSE_ALARM / (double)comparison->events.count / 2;

		/* Time varies with the machine's mood; how often a program does a thing hardly
		 * does. */
		if (options->spread < 0)
			scale.spread = scale.events[BASE]->sees_all && scale.events[NEW]->sees_all
					       ? 0
					       : ASSUMED_SPREAD;
		judge(&scale, &event->total, probability);
		list_rows(comparison, event);
		judge_rows(&scale, event, probability);
	}
}

void compare_free(struct comparison *comparison)
{
	array_each(event, &comparison->events)
		array_free(&event->rows);
	array_free(&comparison->events);
	dict_free(&comparison->renames);
	dict_free(&comparison->pairs);
}

double compare_percent(const struct event_changes *event, double weight)
{
	return weight != 0 ? 100 * weight / event->total.weights[BASE] : 0;
}
