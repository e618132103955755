#include "pmu-diff/table.h"

#include <math.h>

#include "hist/emit.h"
#include "stream/escape.h"
#include "stream/meta.h"

static const char *const verdict_names[VERDICTS] = { "", "grew", "shrank", "new", "gone" };

struct table {
	const struct comparison *comparison;
	const struct options *options;
	const struct shape *shape;
	struct writer *writer;
	bool names_input; /* there are several comparisons */
};

/* Nothing, for a ratio to 0. */
static void add_real(struct buf *out, double value)
{
	if (isfinite(value))
		weight_write_real(out, value);
}

static void add_real_pair(struct buf *out, const char *key, double value)
{
	if (!isfinite(value))
		return;
	meta_add_key(out, key);
	add_real(out, value);
}

static double ratio_of(const struct change *change)
{
	return change->weights[BASE] > 0 ? change->weights[NEW] / change->weights[BASE] : NAN;
}

static double share_of(const struct event_changes *event, const struct change *row, int side)
{
	return row->weights[side] > 0 ? 100 * row->weights[side] / event->total.weights[side] : 0;
}

static void write_header(const struct table *table)
{
	static const char *const figures[] = { "baseline",   "new",   "delta",	 "ratio",
					       "change",     "noise", "verdict", "base_weight",
					       "new_weight", "event" };
	const struct side *const *sides = table->comparison->sides;
	SCOPED(columns_free) struct columns columns = { 0 };
	struct buf *out = &table->writer->buf;

	meta_begin(out, "diff");
	meta_add_text(out, "base", str_of(sides[BASE]->name));
	meta_add_text(out, "new", str_of(sides[NEW]->name));
	meta_add_u64(out, "base_runs", (uint64_t)sides[BASE]->runs);
	meta_add_u64(out, "new_runs", (uint64_t)sides[NEW]->runs);
	if (table->comparison->per == PER_SECOND)
		meta_add_u64(out, "per_second", 1);
	if (table->shape->is_counts)
		meta_add_u64(out, "counts", 1);
	meta_end(out);
	for (size_t i = 0; i < COUNT_OF(figures); i++)
		columns_add(&columns, figures[i],
			    strcmp(figures[i], "verdict") == 0 || strcmp(figures[i], "event") == 0
				    ? COLUMN_TEXT
				    : COLUMN_REAL);
	if (table->shape->is_counts) {
		columns_add(&columns, "unit", COLUMN_TEXT);
	} else {
		emit_keys(&table->shape->keys, out);
		array_each(key, &table->shape->keys)
			columns_add_copy(&columns, key);
	}
	if (table->names_input)
		columns_add(&columns, "input", COLUMN_TEXT);
	columns_write(&columns, out);
}

static void write_total(const struct event_changes *event, size_t hidden_rows, struct buf *out)
{
	const struct change *total = &event->total;

	buf_printf(out, "#total\tevent=%.*s\tdepth=0", STR_ARG(total->text));
	if (event->unit.len)
		buf_printf(out, "\tunit=%.*s", STR_ARG(event->unit));
	add_real_pair(out, "base_weight", total->weights[BASE]);
	add_real_pair(out, "new_weight", total->weights[NEW]);
	add_real_pair(out, "ratio", ratio_of(total));
	add_real_pair(out, "change", compare_percent(event, change_size(total)));
	add_real_pair(out, "noise", compare_percent(event, total->noise));
	if (total->verdict != WITHIN_NOISE)
		meta_add_text(out, "verdict", str_of(verdict_names[total->verdict]));
	meta_add_u64(out, "base_samples", total->figures[BASE]->samples);
	meta_add_u64(out, "new_samples", total->figures[NEW]->samples);
	if (hidden_rows)
		meta_add_u64(out, "hidden_rows", hidden_rows);
	meta_end(out);
}

static void write_row(const struct table *table, const struct event_changes *event,
		      const struct change *row)
{
	bool is_counts = table->shape->is_counts;
	double before = is_counts ? row->weights[BASE] : share_of(event, row, BASE),
	       after = is_counts ? row->weights[NEW] : share_of(event, row, NEW);
	const double figures[] = { before,
				   after,
				   after - before,
				   ratio_of(row),
				   compare_percent(event, change_size(row)),
				   compare_percent(event, row->noise) };
	struct buf *out = &table->writer->buf;

	for (size_t i = 0; i < COUNT_OF(figures); i++) {
		add_real(out, figures[i]);
		buf_add_char(out, '\t');
	}
	buf_add_text(out, verdict_names[row->verdict]);
	for (int side = BASE; side <= NEW; side++) {
		buf_add_char(out, '\t');
		add_real(out, row->weights[side]);
	}
	buf_add_char(out, '\t');
	buf_add(out, row->text);
	if (is_counts)
		buf_printf(out, "\t%.*s", STR_ARG(event->unit));
	if (table->names_input) {
		buf_add_char(out, '\t');
		escape_text(out, str_of(table->comparison->sides[NEW]->name));
	}
	writer_end_line(table->writer);
}

/* Counts the rows that the limits leave, and writes them if asked. */
static size_t show_rows(const struct table *table, const struct event_changes *event, bool writes)
{
	size_t shown = 0;

	array_each(row, &event->rows) {
		if (table->options->max_rows && shown == table->options->max_rows)
			break;
		if (fmax(share_of(event, row, BASE), share_of(event, row, NEW)) <
		    table->options->percent_limit)
			continue;
		if (writes)
			write_row(table, event, row);
		shown++;
	}
	return shown;
}

void table_write(const struct comparison *comparison, const struct options *options,
		 const struct shape *shape, struct writer *writer)
{
	struct table table = { comparison, options, shape, writer, options->paths[2] };

	write_header(&table);
	array_each(event, &comparison->events) {
		if (shape->is_counts) {
			write_row(&table, event, &event->total);
			continue;
		}
		write_total(event, event->rows.count - show_rows(&table, event, false),
			    &writer->buf);
		show_rows(&table, event, true);
	}
}
