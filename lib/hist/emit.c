#include "hist/emit.h"

#include "hist/comms.h"
#include "stream/meta.h"

struct emitter {
	const struct report *report;
	const struct report_event *event;
	struct writer *writer;
	struct buf *out;
};

void emit_origin(const struct hist *hist, struct buf *out)
{
	quality_write_origin(&hist->quality, out);
	dict_each(struct hist_event, event, &hist->events) {
		if (!event->line.len || event->is_marker)
			continue;
		buf_add(out, buf_str(&event->line));
		meta_end(out);
	}
	quality_write_findings(&hist->quality, out);
	dict_each(char, line, &hist->filters) {
		buf_add(out, dict_key(&hist->filters, line));
		meta_end(out);
	}
}

void emit_keys(const struct columns *keys, struct buf *out)
{
	meta_begin(out, "keys");
	array_each(key, keys)
		buf_printf(out, "\t%s", key->name);
	meta_end(out);
}

static bool periods_are_ints(const struct report *report)
{
	dict_each(struct tally, row, &report->hist->rows)
		if (!weight_is_int(tally_period(row)))
			return false;
	for (size_t i = 0; i < report->event_count; i++)
		if (!weight_is_int(tally_period(&report->events[i].total->sum)))
			return false;
	return true;
}

static void emit_columns(const struct report *report, struct buf *out)
{
	SCOPED(columns_free) struct columns columns = { 0 };

	columns_add(&columns, "overhead", COLUMN_REAL);
	columns_add(&columns, "samples", COLUMN_INT);
	columns_add(&columns, "period", periods_are_ints(report) ? COLUMN_INT : COLUMN_REAL);
	columns_add(&columns, "event", COLUMN_TEXT);
	array_each(key, &report->hist->keys)
		columns_add_copy(&columns, key);
	columns_add(&columns, "overhead_sys", COLUMN_REAL);
	columns_add(&columns, "overhead_us", COLUMN_REAL);
	if (report->spec->children)
		columns_add(&columns, "children", COLUMN_REAL);
	columns_write(&columns, out);
}

static void add_share(const struct emitter *emitter, weight_t part)
{
	weight_write_real(emitter->out, weight_percent(part, emitter->event->base));
}

static void add_share_pair(const struct emitter *emitter, const char *key, weight_t part)
{
	meta_add_key(emitter->out, key);
	add_share(emitter, part);
}

static void add_weight_pair(struct buf *out, const char *key, weight_t weight)
{
	meta_add_key(out, key);
	weight_write(out, weight);
}

static void begin_line(const struct emitter *emitter, const char *name)
{
	meta_begin(emitter->out, name);
	meta_add_key(emitter->out, "event");
	buf_add(emitter->out, emitter->event->name);
}

static void add_key_pairs(struct buf *out, const struct report_node *node)
{
	struct str keys = report_keys(node), value;

	for (uint64_t number = 1; str_split(&keys, '\t', &value); number++) {
		buf_add(out, STR("\tkey"));
		buf_add_u64(out, number);
		buf_add_char(out, '=');
		buf_add(out, value);
	}
}

static bool is_kernel_caller(const struct report_node *node)
{
	return node->in_kernel && !node->self->samples;
}

static void add_event_pairs(const struct report_event *event, struct buf *out)
{
	meta_add_u64(out, "rows", event->rows.count);
	if (event->hidden_rows || event->hidden.samples) {
		meta_add_u64(out, "hidden_rows", event->hidden_rows);
		meta_add_u64(out, "hidden_samples", event->hidden.samples);
		add_weight_pair(out, "hidden_period", event->hidden.period);
	}
	if (event->hist->filtered.samples) {
		meta_add_u64(out, "filtered_samples", event->hist->filtered.samples);
		add_weight_pair(out, "filtered_period", event->hist->filtered.period);
	}
}

static void emit_totals(const struct emitter *emitter, const struct report_total *total)
{
	const struct report_node *node = &total->node;
	struct amount amount = report_amount(node), missing = { 0 };
	struct buf *out = emitter->out;

	if (!node->parent)
		missing = emitter->event->hist->missing;
	amount_add(&amount, missing);
	begin_line(emitter, "total");
	meta_add_u64(out, "depth", node->depth);
	meta_add_u64(out, "samples", amount.samples);
	add_weight_pair(out, "period", amount.period);
	add_share_pair(emitter, "overhead", amount.period);
	if (emitter->report->hist->has_modes) {
		add_share_pair(emitter, "overhead_sys", total->sum.periods[HIST_KERNEL]);
		add_share_pair(emitter, "overhead_us", total->sum.periods[HIST_USER]);
	}
	if (emitter->report->spec->children)
		add_share_pair(emitter, "children", node->children + missing.period);
	if (node->hidden)
		meta_add_u64(out, "hidden", 1);
	add_key_pairs(out, node);
	if (!node->parent)
		add_event_pairs(emitter->event, out);
	else if (is_kernel_caller(node))
		meta_add_text(out, "mode", STR("k"));
	writer_end_line(emitter->writer);
	for (const struct report_total *part = total->first_part; part; part = part->next)
		emit_totals(emitter, part);
}

static void emit_record(const struct emitter *emitter, const struct report_node *row)
{
	bool has_modes = emitter->report->hist->has_modes;
	struct amount amount = report_amount(row);
	struct buf *out = emitter->out;

	add_share(emitter, amount.period);
	buf_add_char(out, '\t');
	buf_add_u64(out, amount.samples);
	buf_add_char(out, '\t');
	weight_write(out, amount.period);
	buf_add_char(out, '\t');
	buf_add(out, row->text);
	buf_add_char(out, '\t');
	if (has_modes)
		add_share(emitter, row->self->periods[HIST_KERNEL]);
	buf_add_char(out, '\t');
	if (has_modes)
		add_share(emitter, row->self->periods[HIST_USER]);
	if (emitter->report->spec->children) {
		buf_add_char(out, '\t');
		add_share(emitter, row->children);
	}
	writer_end_line(emitter->writer);
}

static void add_branch_pairs(const struct graph_branches *sum, struct buf *out)
{
	if (!sum->taken)
		return;
	meta_add_u64(out, "branches", sum->taken);
	if (sum->predicted + sum->mispredicted) {
		meta_add_key(out, "predicted");
		weight_write_real(out, 100 * (double)sum->predicted /
					       (double)(sum->predicted + sum->mispredicted));
	}
	meta_add_u64(out, "aborts", sum->aborts);
	if (sum->timed) {
		meta_add_key(out, "cycles");
		weight_write_real(out, sum->cycles / (double)sum->timed);
	}
}

static void emit_graph_node(const struct graph_node *node, void *context)
{
	const struct emitter *emitter = context;
	enum graph_mode mode = emitter->report->spec->graph.mode;
	bool is_chain = mode == GRAPH_FLAT || mode == GRAPH_FOLDED;
	struct buf *out = emitter->out;

	meta_begin(out, is_chain ? "chain" : "call");
	if (!is_chain)
		meta_add_u64(out, "depth", node->depth);
	meta_add_key(out, "share");
	weight_write_real(out, node->share);
	meta_add_u64(out, "samples", node->amount.samples);
	add_weight_pair(out, "period", node->amount.period);
	add_branch_pairs(&node->branches, out);
	meta_add_key(out, is_chain ? "stack" : "frame");
	for (size_t i = 0; is_chain && i + 1 < node->depth; i++) {
		buf_add(out, node->frames[i]->text);
		buf_add_char(out, ';');
	}
	buf_add(out, node->frames[node->depth - 1]->text);
	writer_end_line(emitter->writer);
}

static void emit_row(struct emitter *emitter, const struct report_node *row)
{
	const struct report *report = emitter->report;
	const weight_t *periods = row->self->periods;
	const struct graph_starts *starts = idmap_get(&report->starts, (uintptr_t)row);
	bool is_mixed = !!periods[HIST_USER] + !!periods[HIST_KERNEL] + !!periods[HIST_OTHER] > 1;

	emit_record(emitter, row);
	if (!is_mixed && !starts && !is_kernel_caller(row))
		return;
	begin_line(emitter, "row");
	add_key_pairs(emitter->out, row);
	if (is_mixed) {
		add_weight_pair(emitter->out, "sys", periods[HIST_KERNEL]);
		add_weight_pair(emitter->out, "us", periods[HIST_USER]);
	}
	if (is_kernel_caller(row))
		meta_add_text(emitter->out, "mode", STR("k"));
	writer_end_line(emitter->writer);
	if (starts)
		graph_walk(&report->spec->graph, starts, emitter->event->base,
			   report_weight(report, row), emit_graph_node, emitter);
}

/* Rows in report order lie all over memory: fetch each node, and then what it points to, early. */
static void prefetch_rows(struct report_node *const *rows, size_t left)
{
	enum { AHEAD = 8 };

	if (left <= 2 * AHEAD)
		return;
	__builtin_prefetch(rows[2 * AHEAD]);
	__builtin_prefetch(rows[AHEAD]->self);
	__builtin_prefetch(rows[AHEAD]->text.ptr);
}

void emit_report(const struct report *report, struct writer *writer)
{
	emit_keys(&report->hist->keys, &writer->buf);
	emit_columns(report, &writer->buf);
	comms_write(report->hist, &writer->buf);
	for (size_t i = 0; i < report->event_count && !writer->error; i++) {
		const struct report_event *event = &report->events[i];
		struct emitter emitter = { report, event, writer, &writer->buf };

		emit_totals(&emitter, event->total);
		for (size_t at = 0; at < event->rows.count && !writer->error; at++) {
			prefetch_rows(event->rows.items + at, event->rows.count - at);
			if (!event->rows.items[at]->hidden)
				emit_row(&emitter, event->rows.items[at]);
		}
	}
}
