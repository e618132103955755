/* histo: adds up records by any keys. */
#include "common/collect.h"
#include "common/stage.h"
#include "hist/emit.h"
#include "histo/settle.h"
#include "stream/meta.h"

/* Nothing is freed: for a million rows that would take longer than to write them. */
static struct histo {
	struct options options;
	struct records records;
	struct hist hist;
	struct report report;
	bool has_keys;
} histo;

static void on_columns(const struct reader *reader, void *context)
{
	struct histo *run = context;

	if (!run->has_keys)
		settle_keys(&run->options, reader);
	run->has_keys = true;
}

/* Ends a line, or takes it back if it has nothing after its name. */
static void end_unless_bare(struct buf *out, size_t start)
{
	if (memchr(out->data + start, '\t', out->len - start))
		meta_end(out);
	else
		out->len = start;
}

static void write_view(const struct options *options, const struct report *report, struct buf *out)
{
	const struct hist *hist = report->hist;
	size_t start = out->len;

	meta_begin(out, "view");
	if (options->fields.len)
		meta_add_text(out, "fields", buf_str(&options->fields));
	if (report->spec->group && report->event_count) {
		meta_add_u64(out, "group", 1);
		meta_add_key(out, "sort_event");
		buf_add(out, report->events[report->spec->sort_event].name);
	}
	if (!hist->weight.len)
		meta_add_u64(out, "counted", 1);
	else if (!str_is(buf_str(&hist->weight), "period"))
		buf_printf(out, "\tweight=%.*s", STR_ARG(buf_str(&hist->weight)));
	if (options->filter_lines.len || hist->filters.values.count)
		meta_add_text(out, "percentage",
			      report->spec->relative ? STR("relative") : STR("absolute"));
	if (hist->quantum_ns)
		meta_add_seconds(out, "quantum", hist->quantum_ns);
	end_unless_bare(out, start);
}

static void write_limit(const struct report_spec *spec, struct buf *out)
{
	size_t start = out->len;

	meta_begin(out, "limit");
	if (spec->percent_limit)
		buf_printf(out, "\tpercent=%.15g", spec->percent_limit);
	if (spec->max_rows)
		meta_add_u64(out, "entries", spec->max_rows);
	if (spec->min_samples)
		meta_add_u64(out, "count", spec->min_samples);
	end_unless_bare(out, start);
}

static void write_callgraph(const struct options *options, struct buf *out)
{
	const struct graph_spec *graph = &options->report.graph;

	if (graph->mode)
		buf_printf(out, "#callgraph\tmode=%s\torder=%s\tkey=%s\tvalue=%s\n",
			   graph_mode_names[graph->mode], graph->from_caller ? "caller" : "callee",
			   options->graph_key, options->graph_value);
}

static void write_histogram(struct histo *run, struct writer *writer)
{
	struct options *options = &run->options;
	struct err err;

	settle_report(options, &run->hist);
	if (!report_build(&run->report, &run->hist, &options->report, &err))
		stage_usage("--group-sort-idx: %s", err.text);
	emit_origin(&run->hist, &writer->buf);
	buf_add(&writer->buf, buf_str(&options->filter_lines));
	write_view(options, &run->report, &writer->buf);
	write_limit(&options->report, &writer->buf);
	write_callgraph(options, &writer->buf);
	emit_report(&run->report, writer);
}

int main(int argc, char **argv)
{
	struct writer *writer = stage_output();

	stage_init("histo");
	stage_writes_records(STREAM_HISTOGRAM);
	options_parse(&histo.options, argc, argv);
	records_open(&histo.records, histo.options.paths, histo.options.separator);
	/* At once, so that the next stage can tell our death from empty input. */
	meta_write_section(&writer->buf, STREAM_HISTOGRAM);
	stage_flush();
	hist_init(&histo.hist, &histo.options.hist);
	collect(&histo.records, &histo.hist, on_columns, &histo);
	if (histo.has_keys)
		write_histogram(&histo, writer);
	else
		emit_origin(&histo.hist, &writer->buf);
	if (!histo.records.input.incomplete)
		quality_write_end(&histo.hist.quality, &writer->buf);
	input_finish(&histo.records.input);
}
