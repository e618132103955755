/* The report for people. */
#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "pmu-count/metrics.h"
#include "pmu-count/output.h"
#include "proc/origin.h"
#include "render/text.h"
#include "stream/escape.h"

enum {
	TIME_WIDTH = 15,
	COUNT_WIDTH = 18,
	LEAST_NAME_WIDTH = 24,
	METRIC_WIDTH = 8,
	METRIC_UNIT_WIDTH = 24
};

struct widths {
	int scope, unit, name, cgroup;
};

/* Right-aligned, in the user's locale, and followed by a space. */
static void add_number(const struct output *output, double value, int decimals, int width)
{
	struct buf *out = output->out;
	size_t start = out->len;

	if (output->locale) {
		uselocale(output->locale);
		buf_printf(out, "%'*.*f ", width, decimals, value);
		uselocale(LC_GLOBAL_LOCALE);
		return;
	}
	/* printf would take a third of the time of -I 10. */
	output_add_fixed(out, value, decimals);
	size_t length = out->len - start, padding = (size_t)MAX(width - (int)length, 0);

	buf_add_repeated(out, ' ', padding + 1);
	memmove(out->data + start + padding, out->data + start, length);
	memset(out->data + start, ' ', padding);
}

static struct widths measure(const struct table *table)
{
	struct widths widths = { .scope = sizeof "scope",
				 .unit = sizeof "unit" - 1,
				 .name = LEAST_NAME_WIDTH };

	array_each(scope, &table->scopes)
		widths.scope = MAX(widths.scope, (int)strlen(scope->name));
	array_each(series, &table->series) {
		widths.unit = MAX(widths.unit, (int)strlen(output_shown_unit(series)));
		widths.name = MAX(widths.name, (int)strlen(series->name));
		widths.cgroup = MAX(widths.cgroup, (int)str_of(series->cgroup).len);
	}
	return widths;
}

static void add_padded(struct buf *out, const char *text, int width)
{
	size_t start = out->len;

	escape_message(out, str_of(text));
	width -= (int)text_width((struct str){ buf_str(out).ptr + start, out->len - start });
	buf_add_repeated(out, ' ', (size_t)MAX(width, 0) + 1);
}

static void end_line(struct buf *out)
{
	while (out->len && out->data[out->len - 1] == ' ')
		out->len--;
	buf_add_char(out, '\n');
}

static void add_count(const struct output *output, const struct row *row)
{
	const struct event *event = row->series->event;

	if (isnan(row->value))
		buf_printf(output->out, "%*s ", COUNT_WIDTH, output_placeholder(row->status));
	else if (metrics_is_clock(event))
		add_number(output, row->value / NS_PER_MS, 2, COUNT_WIDTH);
	else
		add_number(output, row->value, event->scale == 1 ? 0 : 2, COUNT_WIDTH);
}

static void add_metric(const struct output *output, const struct row *row)
{
	static const char *const prefixes[] = { "", "K", "M", "G" };
	const struct metric *metric = row->series->metric;
	struct buf *out = output->out;
	double value = row->metric;
	size_t thousands = 0;

	if (isnan(value)) {
		buf_add_repeated(out, ' ', strlen("# ") + METRIC_WIDTH + 1 + METRIC_UNIT_WIDTH + 1);
		return;
	}
	const char *unit = metric->unit[0] == '/' ? row->series->event->unit : NULL;

	for (; metric->is_rate && !unit && value >= 1000 && thousands + 1 < COUNT_OF(prefixes);
	     thousands++)
		value /= 1000;
	const char *prefix = unit ?: prefixes[thousands];

	buf_add_text(out, "# ");
	add_number(output, value, metric->decimals, METRIC_WIDTH);
	escape_message(out, str_of(prefix));
	add_padded(out, metric->unit, METRIC_UNIT_WIDTH - (int)strlen(prefix));
}

static void add_spread(const struct output *output, double spread)
{
	if (isnan(spread))
		return;
	buf_add_text(output->out, " ( +- ");
	add_number(output, spread, 2, 5);
	output->out->len--;
	buf_add_text(output->out, "% )");
}

static void add_row(const struct output *output, const struct widths *widths, const struct row *row)
{
	const struct options *options = output->options;
	struct buf *out = output->out;

	if (options->interval_ns)
		add_number(output, (double)output->table->time_ns / NS_PER_SECOND, 9, TIME_WIDTH);
	if (options->aggregation != PER_TARGET)
		add_padded(out, row->scope->name, widths->scope);
	if (output_has_cpus_field(options))
		buf_printf(out, "%4d ", row->cpus);
	add_count(output, row);
	add_padded(out, output_shown_unit(row->series), widths->unit);
	add_padded(out, row->series->name, widths->name);
	if (widths->cgroup)
		add_padded(out, row->series->cgroup, widths->cgroup);
	add_metric(output, row);
	add_spread(output, row->spread);
	if (tally_has_gaps(&row->tally)) {
		buf_add_text(out, " (");
		add_number(output, tally_coverage(&row->tally), 2, 0);
		out->len--;
		buf_add_text(out, "%)");
	}
	end_line(out);
}

static void add_ids(struct buf *out, const char *kind, const struct tasks *ids)
{
	array_each(id, ids)
		buf_printf(out, "%s%d", id == ids->items ? kind : ",", *id);
}

static void add_title(const struct output *output)
{
	const struct target *target = &output->options->target;
	SCOPED(buf_free) struct buf title = { 0 };

	add_ids(&title, "process ", &target->pids);
	add_ids(&title, title.len ? " and thread " : "thread ", &target->tids);
	if (target->kind == TARGET_COMMAND) {
		origin_quote_words(target->command, &title);
	} else if (target->cpus_given) {
		buf_add_text(&title, "CPU ");
		cpuset_format(&target->cpus, &title);
	} else if (target->kind == TARGET_CPUS) {
		buf_add_text(&title, "the whole system");
	}
	if (output->options->runs > 1)
		buf_printf(&title, " (%ju run%s)", (uintmax_t)output->table->runs,
			   output->table->runs == 1 ? "" : "s");
	buf_add_text(output->out, "\n Counts for ");
	escape_message(output->out, buf_str(&title));
	buf_add_text(output->out, output->table->rows.count ? ":\n\n" : ":\n");
}

static void add_time(const struct output *output, double time_ns, const char *what, double spread)
{
	if (isnan(time_ns))
		return;
	add_number(output, time_ns / NS_PER_SECOND, 9, COUNT_WIDTH);
	buf_printf(output->out, "seconds %s", what);
	add_spread(output, spread);
	buf_add_char(output->out, '\n');
}

static void add_table(const struct output *output)
{
	const struct table *table = output->table;
	struct widths widths = measure(table);

	if (!output->options->interval_ns)
		add_title(output);
	array_each(row, &table->rows)
		if (!output_hides(output, *row))
			add_row(output, &widths, *row);
	if (output->options->interval_ns)
		return;
	buf_add_char(output->out, '\n');
	add_time(output, table->elapsed_ns, "time elapsed", table->elapsed_spread);
	add_time(output, table->user_ns, "user", NAN);
	add_time(output, table->system_ns, "sys", NAN);
	buf_add_char(output->out, '\n');
}

static void begin(const struct output *output)
{
	struct widths widths = measure(output->table);
	struct buf *out = output->out;

	output_add_date_line(output);
	if (!output->options->interval_ns)
		return;
	buf_printf(out, "#%*s ", TIME_WIDTH - 1, "time");
	if (output->options->aggregation != PER_TARGET)
		add_padded(out, "scope", widths.scope);
	if (output_has_cpus_field(output->options))
		buf_add_text(out, "cpus ");
	buf_printf(out, "%*s %-*s event\n", COUNT_WIDTH, "count", widths.unit, "unit");
}

static void add_note(const struct output *output, const char *text)
{
	buf_add_text(output->out, "# ");
	escape_message(output->out, str_of(text));
	buf_add_char(output->out, '\n');
}

const struct format report_format = { begin, add_table, add_note };
