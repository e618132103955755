/* The two formats with a separator: the fields of perf stat, and the wide one. */
#include <math.h>

#include "csv/cell.h"
#include "pmu-count/metrics.h"
#include "pmu-count/output.h"

/* A row in the making. A cell is spelt in text and then ended, which quotes it. */
struct line {
	const struct output *output;
	struct buf text;
	bool has_cells;
};

static void line_free(struct line *line)
{
	buf_free(&line->text);
}

static void add_cell(struct line *line, struct str text, bool guard)
{
	const struct options *options = line->output->options;
	struct str separator = buf_str(&options->separator);

	if (line->has_cells)
		buf_add(line->output->out, separator);
	cell_write(line->output->out, text, separator, guard && !options->no_guard);
	line->has_cells = true;
	line->text.len = 0;
}

static void add_text(struct line *line, const char *text)
{
	add_cell(line, str_of(text), true);
}

static void end_number(struct line *line)
{
	add_cell(line, buf_str(&line->text), false);
}

static void end_line(struct line *line)
{
	buf_add_char(line->output->out, '\n');
	line->has_cells = false;
}

static void begin_fields(const struct output *output)
{
	const struct options *options = output->options;
	const struct {
		const char *name;
		bool present;
	} fields[] = {
		{ "time", options->interval_ns },
		{ "scope", options->aggregation != PER_TARGET },
		{ "cpus", output_has_cpus_field(options) },
		{ "count", true },
		{ "unit", true },
		{ "event", true },
		{ "cgroup", options->cgroups.count },
		{ "spread", options->runs > 1 },
		{ "running", true },
		{ "coverage", true },
		{ "metric", true },
		{ "metric_unit", true },
	};
	struct line line = { output };

	output_add_date_line(output);
	if (!options->header)
		return;
	for (size_t i = 0; i < COUNT_OF(fields); i++)
		if (fields[i].present)
			add_text(&line, fields[i].name);
	end_line(&line);
}

static void add_place(struct line *line, const struct row *row)
{
	const struct options *options = line->output->options;

	if (options->interval_ns) {
		buf_add_seconds(&line->text, line->output->table->time_ns);
		end_number(line);
	}
	if (options->aggregation != PER_TARGET)
		add_text(line, row->scope->name);
	if (output_has_cpus_field(options)) {
		buf_add_i64(&line->text, row->cpus);
		end_number(line);
	}
}

static void add_fields(struct line *line, const struct row *row)
{
	const struct options *options = line->output->options;
	const struct series *series = row->series;

	add_place(line, row);
	if (isnan(row->value))
		buf_add_text(&line->text, output_placeholder(row->status));
	output_add_shown_count(&line->text, row);
	end_number(line);
	add_text(line, output_shown_unit(series));
	add_text(line, series->name);
	if (options->cgroups.count)
		add_text(line, series->cgroup);
	if (options->runs > 1) {
		output_add_fixed(&line->text, row->spread, 2);
		buf_add_text(&line->text, isnan(row->spread) ? "" : "%");
		end_number(line);
	}
	buf_add_u64(&line->text, row->tally.sum.running_ns);
	end_number(line);
	output_add_fixed(&line->text, tally_coverage(&row->tally), 2);
	end_number(line);
	output_add_fixed(&line->text, row->metric, 3);
	end_number(line);
	add_text(line, isnan(row->metric) ? NULL : series->metric->unit);
	end_line(line);
}

static void add_field_rows(const struct output *output)
{
	SCOPED(line_free) struct line line = { output };

	array_each(row, &output->table->rows)
		if (!output_hides(output, *row))
			add_fields(&line, *row);
}

const struct format csv_format = { begin_fields, add_field_rows };

/* Adds SCOPE:EVENT, then suffix; or SCOPE:METRIC. A name that is taken gets a number. */
static void add_heading(struct line *line, struct dict *taken, const struct row *row,
			const char *name, const char *suffix)
{
	struct buf *text = &line->text;

	if (row->scope != line->output->table->scopes.items)
		buf_printf(text, "%s:", row->scope->name);
	if (row->series->cgroup)
		buf_printf(text, "%s:", row->series->cgroup);
	if (row->series->pmu && name != row->series->name)
		buf_printf(text, "%s:", row->series->pmu);
	buf_printf(text, "%s%s", name, suffix);
	int *uses = dict_put(taken, buf_str(text), NULL);

	if (++*uses > 1)
		buf_printf(text, ".%d", *uses);
	add_cell(line, buf_str(text), true);
}

static void begin_wide(const struct output *output)
{
	SCOPED(dict_free) struct dict taken = DICT_OF(int);
	SCOPED(line_free) struct line line = { output };

	output_add_date_line(output);
	add_text(&line, "time");
	array_each(row, &output->table->rows) {
		const struct series *series = (*row)->series;

		add_heading(&line, &taken, *row, series->name, "");
		if (output->options->runs > 1)
			add_heading(&line, &taken, *row, series->name, ":spread%");
		if (series->metric && series->metric->is_rate)
			add_heading(&line, &taken, *row, series->name, series->metric->key);
		else if (series->metric)
			add_heading(&line, &taken, *row, series->metric->key, "");
	}
	end_line(&line);
}

static void end_number_or_nan(struct line *line)
{
	if (!line->text.len)
		buf_add_text(&line->text, "NaN");
	end_number(line);
}

static void add_wide_row(const struct output *output)
{
	SCOPED(line_free) struct line line = { output };

	buf_add_seconds(&line.text, output->table->time_ns);
	end_number(&line);
	array_each(row, &output->table->rows) {
		output_add_shown_count(&line.text, *row);
		end_number_or_nan(&line);
		if (output->options->runs > 1) {
			output_add_fixed(&line.text, (*row)->spread, 2);
			end_number_or_nan(&line);
		}
		if ((*row)->series->metric) {
			output_add_fixed(&line.text, (*row)->metric, 3);
			end_number_or_nan(&line);
		}
		/* The columns are fixed before anything is known to take turns. */
		if (tally_has_gaps(&(*row)->tally) && !(*row)->series->unscaled)
			notes_add(
				output->notes, true,
				"some events took turns on the PMU and are scaled; -x shows their coverage");
	}
	end_line(&line);
}

const struct format wide_format = { begin_wide, add_wide_row };
