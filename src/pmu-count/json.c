/* JSON Lines, with the keys of perf stat. */
#include "render/json.h"

#include <math.h>

#include "pmu-count/metrics.h"
#include "pmu-count/output.h"

static void add_key(struct buf *out, const char *key)
{
	buf_add_text(out, out->data[out->len - 1] == '{' ? "\"" : ",\"");
	buf_add_text(out, key);
	buf_add_text(out, "\":");
}

static void add_text(struct buf *out, const char *key, const char *text)
{
	add_key(out, key);
	if (text)
		json_add_string(out, str_of(text));
	else
		buf_add_text(out, "null");
}

static void add_real(struct buf *out, const char *key, double value, int decimals)
{
	add_key(out, key);
	buf_add_text(out, isnan(value) ? "null" : "");
	output_add_fixed(out, value, decimals);
}

static void add_place(const struct output *output, const struct row *row)
{
	static const char *const scope_keys[] = {
		[PER_CPU] = "cpu",	 [PER_CORE] = "core", [PER_DIE] = "die",
		[PER_SOCKET] = "socket", [PER_NODE] = "node", [PER_THREAD] = "thread",
	};
	const struct options *options = output->options;
	struct str scope = str_of(row->scope->name);

	/* A # line between runs would make the file no JSON. */
	if (options->append)
		add_text(output->out, "started", output->started);
	if (options->interval_ns) {
		add_key(output->out, "interval");
		buf_add_seconds(output->out, output->table->time_ns);
	}
	if (options->aggregation == PER_CPU)
		str_skip(&scope, "CPU");
	if (options->aggregation != PER_TARGET)
		add_text(output->out, scope_keys[options->aggregation], scope.ptr);
	if (output_has_cpus_field(options))
		add_real(output->out, "aggregate-number", row->cpus, 0);
}

static void add_row(const struct output *output, const struct row *row)
{
	const struct series *series = row->series;
	struct buf *out = output->out;

	buf_add_char(out, '{');
	add_place(output, row);
	add_key(out, "counter-value");
	buf_add_text(out, isnan(row->value) ? "null" : "");
	output_add_shown_count(out, row);
	add_text(out, "unit", output_shown_unit(series));
	add_text(out, "event", series->name);
	add_text(out, "status", output_status_name(row->status));
	if (output->options->cgroups.count)
		add_text(out, "cgroup", series->cgroup);
	if (output->options->runs > 1)
		add_real(out, "variance", row->spread, 2);
	add_key(out, "event-runtime");
	buf_add_u64(out, row->tally.sum.running_ns);
	add_real(out, "pcnt-running", tally_coverage(&row->tally), 2);
	add_real(out, "metric-value", row->metric, 6);
	add_text(out, "metric-unit", series->metric ? series->metric->unit : NULL);
	buf_add_text(out, "}\n");
}

static void add_table(const struct output *output)
{
	array_each(row, &output->table->rows)
		if (!output_hides(output, *row))
			add_row(output, *row);
}

const struct format json_format = { .table = add_table };
