#include "pmu-diff/review.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/stage.h"
#include "stream/meta.h"

/* Losses under this percentage pass even a stricter gate: they are added to the noise. */
#define TOLERATED_LOSS 1.0

struct reviewer {
	struct review *review;
	const struct options *options;
	struct buf *notes;
};

enum gravity { REMARK, FAULT };

static PRINTF_LIKE(3) void say(const struct reviewer *reviewer, enum gravity gravity,
			       const char *format, ...)
{
	struct review *review = reviewer->review;
	char text[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	meta_write_note(reviewer->notes, text);
	if (gravity == FAULT && reviewer->options->has_gate && !review->status) {
		review->status = STATUS_FAILURE;
		buf_printf(&review->why, "the gate fails on its input: %s", text);
	}
}

static void review_events(const struct reviewer *reviewer, const struct side *side,
			  const struct side *other)
{
	SCOPED(buf_free) struct buf uncounted = { 0 };

	dict_each(struct side_event, event, &side->events) {
		struct str name = dict_key(&side->events, event);
		const struct side_event *twin = dict_find(&other->events, name);

		if (!twin)
			say(reviewer, FAULT, "only %s has the event %.*s", side->name,
			    STR_ARG(name));
		else if (event->uncounted && !twin->uncounted)
			say(reviewer, FAULT, "%s could not count %.*s", side->name, STR_ARG(name));
		else if (event->uncounted)
			buf_printf(&uncounted, "%s%.*s", uncounted.len ? ", " : "", STR_ARG(name));
		else if (event->sections < side->sections)
			say(reviewer, FAULT, "some runs of %s lack the event %.*s", side->name,
			    STR_ARG(name));
	}
	if (uncounted.len && side < other)
		say(reviewer, REMARK, "neither side could count %s", buf_text(&uncounted));
}

static void repeat_notes(const struct reviewer *reviewer, const struct side *side,
			 const struct side *other)
{
	dict_each(char, note, &side->notes) {
		struct str text = dict_key(&side->notes, note);
		bool is_shared = dict_find(&other->notes, text);

		if (!is_shared || side < other)
			say(reviewer, REMARK, "%s: %.*s", is_shared ? "both sides" : side->name,
			    STR_ARG(text));
	}
}

static void review_side(const struct reviewer *reviewer, const struct side *side)
{
	double lost =
		side->lost ? 100 * (double)side->lost / ((double)side->lost + (double)side->samples)
			   : 0;

	if (side->records.input.incomplete)
		say(reviewer, FAULT, "%s is incomplete", side->name);
	if (side->empty_sections)
		say(reviewer, FAULT, "%s%s is empty: it has no records",
		    side->sections > 1 ? "a run of " : "", side->name);
	if (side->failed_status)
		say(reviewer, FAULT, "the command of %s failed with status %" PRIu64, side->name,
		    side->failed_status);
	if (side->is_limited)
		say(reviewer, FAULT,
		    "%s has lost rows to a limit; make it without --percent-limit, -E and -f",
		    side->name);
	if (side->lost)
		say(reviewer,
		    lost > fmax(reviewer->options->fail_above, TOLERATED_LOSS) ? FAULT : REMARK,
		    "%s lost %" PRIu64 " samples (%.2f%%); sample at a lower rate", side->name,
		    side->lost, lost);
}

void review_input(struct review *review, const struct comparison *comparison,
		  const struct options *options, struct buf *notes)
{
	const struct side *base = comparison->sides[BASE], *changed = comparison->sides[NEW];
	struct reviewer reviewer = { review, options, notes };

	repeat_notes(&reviewer, base, changed);
	repeat_notes(&reviewer, changed, base);
	review_side(&reviewer, base);
	review_side(&reviewer, changed);
	review_events(&reviewer, base, changed);
	review_events(&reviewer, changed, base);
	if (!str_equal(buf_str(&base->measure), buf_str(&changed->measure)))
		say(&reviewer, FAULT, "the two sides were made with different filters or weights");
	if (options->per == PERS && comparison->per == PER_RUN &&
	    base->stopped_sections + changed->stopped_sections)
		say(&reviewer, FAULT,
		    "some runs were stopped and others ran to their end; choose with --per run or --per second");
	dict_each(struct str, old_name, &comparison->renames)
		say(&reviewer, REMARK, "%.*s is taken for another build of %.*s",
		    STR_ARG(dict_key(&comparison->renames, old_name)), STR_ARG(*old_name));
}

static bool has_grown(const struct event_changes *event, const struct change *change, double limit)
{
	return (change->verdict == GREW || change->verdict == APPEARED) &&
	       compare_percent(event, change_size(change)) > limit;
}

static void report_growth(struct review *review, const struct comparison *comparison,
			  const struct event_changes *event, const struct change *change,
			  double limit)
{
	struct str text = change->text;

	review->status = STATUS_REGRESSION;
	buf_printf(&review->why, "%s:", comparison->sides[NEW]->name);
	/* Of a stack, the end says most. */
	for (struct str value; str_split(&text, '\t', &value);) {
		const char *last_frame = memrchr(value.ptr, ';', value.len);

		buf_printf(&review->why, " %.*s",
			   STR_ARG(last_frame ? str_between(last_frame + 1, value.ptr + value.len)
					      : value));
	}
	if (event->total.weights[BASE] > 0)
		buf_printf(&review->why,
			   " grew by %.2f%% of the baseline's total; the limit is %g%%",
			   compare_percent(event, change_size(change)), limit);
	else
		buf_add_text(&review->why, " grew from nothing");
}

void review_growth(struct review *review, const struct comparison *comparison,
		   const struct options *options)
{
	if (!options->has_gate)
		return;
	array_each(event, &comparison->events) {
		array_each(row, &event->rows)
			if (!review->status && has_grown(event, row, options->fail_above))
				report_growth(review, comparison, event, row, options->fail_above);
		if (!review->status && has_grown(event, &event->total, options->fail_above))
			report_growth(review, comparison, event, &event->total,
				      options->fail_above);
	}
}
