/* The report for people. */
#include <locale.h>
#include <math.h>
#include <sys/param.h>

#include "base/clock.h"
#include "pmu-count/metrics.h"
#include "pmu-count/output.h"
#include "proc/origin.h"
#include "stream/escape.h"

enum { TIME_WIDTH = 15, COUNT_WIDTH = 18, LEAST_NAME_WIDTH = 24, METRIC_UNIT_WIDTH = 24 };

struct widths {
	int scope, unit, name, cgroup;
};

/* Numbers follow the user's locale only between these two calls. */
static locale_t enter_locale(const struct options *options)
{
	locale_t numeric = options->no_big_num ? NULL : newlocale(LC_NUMERIC_MASK, "", NULL);

	if (numeric)
		uselocale(numeric);
	return numeric;
}

static void leave_locale(locale_t *numeric)
{
	uselocale(LC_GLOBAL_LOCALE);
	if (*numeric)
		freelocale(*numeric);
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
	for (size_t i = start; i < out->len; i++)
		width -= (out->data[i] & 0xc0) != 0x80;
	buf_add_repeated(out, ' ', (size_t)MAX(width, 0) + 1);
}

static void end_line(struct buf *out)
{
	while (out->len && out->data[out->len - 1] == ' ')
		out->len--;
	buf_add_char(out, '\n');
}

static void add_count(struct buf *out, const struct row *row)
{
	const struct event *event = row->series->event;

	if (isnan(row->value))
		buf_printf(out, "%*s ", COUNT_WIDTH, output_placeholder(row->status));
	else if (metrics_is_clock(event))
		buf_printf(out, "%'*.2f ", COUNT_WIDTH, row->value / NS_PER_MS);
	else
		buf_printf(out, "%'*.*f ", COUNT_WIDTH, event->scale == 1 ? 0 : 2, row->value);
}

static void add_metric(struct buf *out, const struct row *row)
{
	static const char *const prefixes[] = { "", "K", "M", "G" };
	const struct metric *metric = row->series->metric;
	double value = row->metric;
	size_t prefix = 0;

	if (isnan(value)) {
		buf_printf(out, "%*s", (int)sizeof "# 1234.678 " + METRIC_UNIT_WIDTH - 1, "");
		return;
	}
	bool has_unit = metric->unit[0] == '/' && row->series->event->unit;

	for (; metric->is_rate && !has_unit && value >= 1000 && prefix + 1 < COUNT_OF(prefixes);
	     prefix++)
		value /= 1000;
	AUTO_FREE char *unit = xasprintf(
		"%s%s", has_unit ? row->series->event->unit : prefixes[prefix], metric->unit);

	buf_printf(out, "# %8.*f ", metric->decimals, value);
	add_padded(out, unit, METRIC_UNIT_WIDTH - 1);
}

static void add_row(const struct output *output, const struct widths *widths, const struct row *row)
{
	const struct options *options = output->options;
	struct buf *out = output->out;

	if (options->interval_ns)
		buf_printf(out, "%*.9f ", TIME_WIDTH,
			   (double)output->table->time_ns / NS_PER_SECOND);
	if (options->aggregation != PER_TARGET)
		add_padded(out, row->scope->name, widths->scope);
	if (output_has_cpus_field(options))
		buf_printf(out, "%4d ", row->cpus);
	add_count(out, row);
	add_padded(out, output_shown_unit(row->series), widths->unit);
	add_padded(out, row->series->name, widths->name);
	if (widths->cgroup)
		add_padded(out, row->series->cgroup, widths->cgroup);
	add_metric(out, row);
	if (!isnan(row->spread))
		buf_printf(out, " ( +- %5.2f%% )", row->spread);
	if (tally_has_gaps(&row->tally))
		buf_printf(out, " (%.2f%%)", tally_coverage(&row->tally));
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

static void add_time(struct buf *out, double time_ns, const char *what, double spread)
{
	if (isnan(time_ns))
		return;
	buf_printf(out, "%*.9f seconds %s", COUNT_WIDTH, time_ns / NS_PER_SECOND, what);
	if (!isnan(spread))
		buf_printf(out, "  ( +- %5.2f%% )", spread);
	buf_add_char(out, '\n');
}

static void add_table(const struct output *output)
{
	SCOPED(leave_locale)
	__attribute__((unused)) locale_t numeric = enter_locale(output->options);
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
	add_time(output->out, table->elapsed_ns, "time elapsed", table->elapsed_spread);
	add_time(output->out, table->user_ns, "user", NAN);
	add_time(output->out, table->system_ns, "sys", NAN);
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
