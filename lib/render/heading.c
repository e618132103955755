#include "render/heading.h"

#include "base/num.h"
#include "render/text.h"
#include "stream/meta.h"

static double figure(const struct summary_event *event, const char *key)
{
	double value = 0;

	num_parse_real(meta_get(event->total, key), &value);
	return value;
}

static void add_samples(const struct summary_event *event, const char *key, struct buf *lines)
{
	text_add_count(lines, (uint64_t)figure(event, key), event->name.len ? "sample" : "record");
}

static void tell_total(const struct summary *summary, const struct summary_event *event,
		       struct buf *lines)
{
	struct str weight = meta_get(summary->view, "weight");
	struct str period = meta_get(event->total, "period");
	uint64_t duration_ns;

	text_add_name(lines, event->name);
	buf_add_text(lines, event->name.len ? ": " : "");
	add_samples(event, "samples", lines);
	if (weight.len || !str_equal(period, meta_get(event->total, "samples"))) {
		buf_add(lines, STR(", total "));
		text_add_name(lines, weight);
		buf_add_text(lines, weight.len ? " " : "");
		if (event->unit.len && !weight.len)
			text_add_amount(lines, figure(event, "period"), event->unit);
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

static void tell_filtered(const struct summary *summary, const struct summary_event *event,
			  struct buf *lines)
{
	double filtered = figure(event, "filtered_period");

	if (!summary->filters.count)
		return;
	buf_add(lines, STR("Filtered out by"));
	array_each(filter, &summary->filters) {
		struct str value = meta_get(*filter, "value");

		buf_add_char(lines, ' ');
		text_add_name(lines, meta_get(*filter, "option"));
		buf_add_text(lines, value.len ? " " : "");
		text_add_name(lines, value);
	}
	buf_add(lines, STR(": "));
	add_samples(event, "filtered_samples", lines);
	buf_add(lines, STR(" ("));
	text_add_share(lines, filtered, filtered + figure(event, "period"));
	buf_printf(lines, "). Shares are of %s.\n",
		   shares_are_absolute(summary) ? "everything" : "what remains");
}

static void tell_hidden(const struct summary *summary, const struct summary_event *event,
			struct buf *lines)
{
	double whole = figure(event, "period") +
		       (shares_are_absolute(summary) ? figure(event, "filtered_period") : 0);
	uint64_t rows = (uint64_t)figure(event, "hidden_rows");

	if (!rows)
		return;
	buf_add(lines, STR("Below the limit: "));
	text_add_count(lines, rows, "row");
	buf_add(lines, STR(" ("));
	text_add_share(lines, figure(event, "hidden_period"), whole);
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
