/* The counts stream of pmupipe(5). */
#include <math.h>

#include "pmu-count/metrics.h"
#include "pmu-count/output.h"
#include "proc/origin.h"
#include "stream/escape.h"
#include "stream/meta.h"

static void begin(const struct output *output)
{
	struct buf *out = output->out;

	meta_write_section(out, STREAM_COUNTS);
	output_add_date_line(output);
	origin_write_local(output->options->argv, "elapsed", 0, out);
	array_each(series, &output->table->series) {
		bool repeats = false;

		for (const struct series *earlier = output->table->series.items; earlier < series;
		     earlier++)
			repeats |= strcmp(earlier->name, series->name) == 0;
		if (repeats)
			continue;
		meta_begin(out, "event");
		meta_add_text(out, "name", str_of(series->name));
		if (series->event->unit)
			meta_add_text(out, "unit", str_of(series->event->unit));
		meta_end(out);
	}
	buf_add_text(out, "#fields\ttime\tscope\tcpus\tevent\tcount\tunit\tstatus"
			  "\traw\tenabled\trunning\tcgroup\tspread\tmetric\tmetric_unit\n"
			  "#types\ttime\ttext\tint\ttext\treal\ttext\ttext"
			  "\tint\ttime\ttime\ttext\treal\treal\ttext\n");
}

static void add_text(struct buf *out, const char *text)
{
	buf_add_char(out, '\t');
	escape_text(out, str_of(text));
}

static void add_row(struct buf *out, uint64_t time_ns, const struct row *row)
{
	const struct series *series = row->series;

	buf_add_seconds(out, time_ns);
	add_text(out, row->scope->name);
	buf_add_char(out, '\t');
	if (row->cpus)
		buf_add_i64(out, row->cpus);
	add_text(out, series->name);
	buf_add_char(out, '\t');
	output_add_count(out, row);
	add_text(out, series->event->unit);
	add_text(out, output_status_name(row->status));
	buf_add_char(out, '\t');
	if (!isnan(row->value))
		buf_add_i64(out, (int64_t)row->tally.sum.count);
	buf_add_char(out, '\t');
	buf_add_seconds(out, row->tally.sum.enabled_ns);
	buf_add_char(out, '\t');
	buf_add_seconds(out, row->tally.sum.running_ns);
	add_text(out, series->cgroup);
	buf_add_char(out, '\t');
	output_add_fixed(out, row->spread, 2);
	buf_add_char(out, '\t');
	output_add_fixed(out, row->metric, 3);
	add_text(out, isnan(row->metric) ? NULL : series->metric->unit);
	buf_add_char(out, '\n');
}

static void add_table(const struct output *output)
{
	array_each(row, &output->table->rows)
		if (!output_hides(output, *row))
			add_row(output->out, output->table->time_ns, *row);
}

static void add_note(const struct output *output, const char *text)
{
	meta_write_note(output->out, text);
}

static void end(const struct output *output, const struct ending *ending)
{
	meta_begin(output->out, "end");
	meta_add_seconds(output->out, "duration", ending->duration_ns);
	if (ending->status >= 0)
		meta_add_i64(output->out, "status", ending->status);
	if (output->options->runs > 1)
		meta_add_u64(output->out, "runs", output->table->runs);
	if (ending->stopped)
		meta_add_text(output->out, "stopped", str_of(ending->stopped));
	meta_end(output->out);
}

const struct format records_format = { begin, add_table, add_note, end };
