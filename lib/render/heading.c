#include "render/heading.h"

#include "base/num.h"
#include "render/text.h"
#include "stream/meta.h"

static double figure(struct str total, const char *key)
{
	double value = 0;

	num_parse_real(meta_get(total, key), &value);
	return value;
}

static void add_samples(const struct summary *summary, const struct summary_event *event,
			const char *key, struct buf *lines)
{
	text_add_count(lines, (uint64_t)figure(event->total, key),
		       summary_counts_branches(summary) ? "branch record"
		       : event->name.len		? "sample"
							: "record");
}

static void tell_total(const struct summary *summary, const struct summary_event *event,
		       struct buf *lines)
{
	struct str weight = meta_get(summary->view, "weight");
	struct str period = meta_get(event->total, "period");
	uint64_t duration_ns;

	text_add_name(lines, event->name);
	buf_add_text(lines, event->name.len ? ": " : "");
	add_samples(summary, event, "samples", lines);
	if (!summary_counts_branches(summary) &&
	    (weight.len || !str_equal(period, meta_get(event->total, "samples")))) {
		buf_add(lines, STR(", total "));
		text_add_name(lines, weight);
		buf_add_text(lines, weight.len ? " " : "");
		if (event->unit.len && !weight.len)
			text_add_amount(lines, figure(event->total, "period"), event->unit);
		else if (meta_get(summary->view, "delay").ptr)
			text_add_amount(lines,
					(double)(int64_t)(figure(event->total, "period") + 0.5),
					STR(""));
		else
			text_add_grouped(lines, period);
	}
	if (num_parse_seconds(meta_get(summary->end, "duration"), &duration_ns) && duration_ns) {
		buf_add(lines, STR(", over "));
		text_add_amount(lines, (double)duration_ns, STR("ns"));
	}
	buf_add_char(lines, '\n');
}

static bool shares_are_absolute(const struct summary *summary)
{
	return str_is(meta_get(summary->view, "percentage"), "absolute");
}

/* Either the options that make windows, or the others. False if there is none. */
static bool add_filters(const struct summary *summary, bool windows, const char *opening,
			struct buf *lines)
{
	size_t start = lines->len;

	array_each(filter, &summary->filters) {
		struct str option = meta_get(*filter, "option"), value = meta_get(*filter, "value");

		if (str_starts(option, "--switch-") != windows)
			continue;
		buf_add_text(lines, lines->len > start ? " " : opening);
		text_add_name(lines, option);
		buf_add_text(lines, value.len ? " " : "");
		text_add_name(lines, value);
	}
	return lines->len > start;
}

static void tell_filtered(const struct summary *summary, const struct summary_event *event,
			  struct buf *lines)
{
	double filtered = figure(event->total, "filtered_period");

	/* What lies outside a window is in no total. */
	if (add_filters(summary, true, "Only the windows of ", lines))
		buf_add_char(lines, '\n');
	if (!add_filters(summary, false, "Filtered out by ", lines))
		return;
	buf_add(lines, STR(": "));
	add_samples(summary, event, "filtered_samples", lines);
	buf_add(lines, STR(" ("));
	text_add_share(lines, filtered, filtered + figure(event->total, "period"));
	buf_printf(lines, "). Shares are of %s.\n",
		   shares_are_absolute(summary) ? "everything" : "what remains");
}

static bool add_hidden_rows(struct str total, struct buf *lines)
{
	uint64_t rows = (uint64_t)figure(total, "hidden_rows");

	if (rows) {
		buf_add(lines, STR("Below the limit: "));
		text_add_count(lines, rows, "row");
	}
	return rows;
}

static void tell_hidden(const struct summary *summary, const struct summary_event *event,
			struct buf *lines)
{
	double whole = figure(event->total, "period") +
		       (shares_are_absolute(summary) ? figure(event->total, "filtered_period") : 0);

	if (!add_hidden_rows(event->total, lines))
		return;
	buf_add(lines, STR(" ("));
	text_add_share(lines, figure(event->total, "hidden_period"), whole);
	buf_add_text(lines,
		     columns_find(&summary->columns, "children") < 0 ? ")\n" : " of Self)\n");
}

void heading_tell(const struct summary *summary, const struct summary_event *event,
		  struct buf *lines)
{
	if (!event->total.len) {
		text_add_name(lines, event->name);
		buf_add_text(lines, event->name.len ? "\n" : "");
		return;
	}
	tell_total(summary, event, lines);
	tell_filtered(summary, event, lines);
	tell_hidden(summary, event, lines);
}

static void add_side(struct str diff, const char *name_key, const char *runs_key, struct buf *lines)
{
	text_add_name(lines, meta_get(diff, name_key));
	buf_add(lines, STR(" ("));
	text_add_count(lines, (uint64_t)figure(diff, runs_key), "run");
	buf_add_char(lines, ')');
}

void heading_tell_sides(struct str diff, struct buf *lines)
{
	buf_add(lines, STR("From "));
	add_side(diff, "base", "base_runs", lines);
	buf_add(lines, STR(" to "));
	add_side(diff, "new", "new_runs", lines);
	buf_add(lines, STR(". Change and noise are shares of the baseline's total.\n"));
}

void heading_tell_change(struct str diff, struct str total, struct buf *lines)
{
	struct str unit = meta_get(total, "unit"), verdict = meta_get(total, "verdict");

	text_add_name(lines, meta_get(total, "event"));
	buf_add(lines, STR(": "));
	text_add_amount(lines, figure(total, "base_weight"), unit);
	buf_add(lines, STR(" to "));
	text_add_amount(lines, figure(total, "new_weight"), unit);
	buf_add_text(lines, figure(diff, "per_second") > 0 ? " a second, " : ", ");
	if (meta_get(total, "change").len) {
		text_add_change(lines, figure(total, "change"));
		buf_add(lines, STR(" ±"));
		text_add_share(lines, figure(total, "noise"), 100);
		buf_add(lines, STR(", "));
	}
	text_add_name(lines, verdict.len ? verdict : STR("within noise"));
	buf_add(lines, STR(" ("));
	text_add_grouped(lines, meta_get(total, "base_samples"));
	buf_add(lines, STR(" and "));
	text_add_grouped(lines, meta_get(total, "new_samples"));
	buf_add(lines, STR(" samples)\n"));
	if (add_hidden_rows(total, lines))
		buf_add_char(lines, '\n');
}
