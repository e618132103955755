#include "histo/output.h"

#include "common/stage.h"
#include "hist/emit.h"
#include "histo/settle.h"
#include "stream/meta.h"

/* Ends a line, or takes it back if it has nothing after its name. */
static void end_unless_bare(struct buf *out, size_t start)
{
	if (memchr(out->data + start, '\t', out->len - start))
		meta_end(out);
	else
		out->len = start;
}

static void write_view(const struct options *options, const struct hist *hist,
		       const struct report *report, struct buf *out)
{
	size_t start = out->len;

	meta_begin(out, "view");
	if (options->fields.len)
		meta_add_text(out, "fields", buf_str(&options->fields));
	if (options->report.group && report->event_count) {
		meta_add_u64(out, "group", 1);
		meta_add_key(out, "sort_event");
		buf_add(out, report->events[options->report.sort_event].name);
	}
	if (options->has_keys && !hist->weight.len)
		meta_add_u64(out, "counted", 1);
	else if (options->has_keys && !str_is(buf_str(&hist->weight), "period"))
		buf_printf(out, "\tweight=%.*s", STR_ARG(buf_str(&hist->weight)));
	if (options->filter_lines.len || hist->filters.values.count)
		meta_add_text(out, "percentage",
			      options->report.relative ? STR("relative") : STR("absolute"));
	if (hist->quantum_ns)
		meta_add_seconds(out, "quantum", hist->quantum_ns);
	if (options->is_live)
		meta_add_seconds(out, "delay", options->delay_ns);
	end_unless_bare(out, start);
}

static void write_limit(const struct report_spec *spec, struct buf *out)
{
	size_t start = out->len;

	meta_begin(out, "limit");
	if (spec->percent_limit > 0)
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

void output_write(struct options *options, struct hist *hist, struct report *report,
		  struct writer *writer)
{
	struct err err;

	if (options->has_keys) {
		settle_report(options, hist);
		if (!report_build(report, hist, &options->report, &err))
			stage_usage("--group-sort-idx: %s", err.text);
	}
	emit_origin(hist, &writer->buf);
	buf_add(&writer->buf, buf_str(&options->filter_lines));
	write_view(options, hist, report, &writer->buf);
	write_limit(&options->report, &writer->buf);
	write_callgraph(options, &writer->buf);
	if (options->has_keys)
		emit_report(report, writer);
}
