#include "pmu-count/output.h"

#include <errno.h>
#include <langinfo.h>
#include <math.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/outfile.h"
#include "common/stage.h"
#include "pmu-count/metrics.h"
#include "render/text.h"

static const struct format *const formats[] = {
	[FORMAT_REPORT] = &report_format, [FORMAT_RECORDS] = &records_format,
	[FORMAT_CSV] = &csv_format,	  [FORMAT_JSON] = &json_format,
	[FORMAT_WIDE] = &wide_format,
};

/* Static, because any failure before the run starts must remove a file that we made. */
static struct outfile file;

static void abandon_file(void)
{
	outfile_abandon(&file);
}

void output_open(const struct options *options)
{
	struct err err;

	if (!options->output_path)
		return;
	if (!outfile_open(&file, options->output_path, options->append, &err))
		stage_die(&err);
	atexit(abandon_file);
}

bool output_takes_stdout(const struct options *options)
{
	return options->format != FORMAT_REPORT && !options->output_path &&
	       options->output_fd == STDOUT_FILENO;
}

static void write_notes(const struct output *output)
{
	const struct format *format = formats[output->options->format];
	bool warns;

	for (const char *text; (text = notes_take(output->notes, &warns));) {
		if (format->note)
			format->note(output, text);
		if (warns && !output->notes_in_sight)
			stage_warn("%s", text);
	}
}

static locale_t find_numeric_locale(void)
{
	locale_t locale = newlocale(LC_NUMERIC_MASK, "", NULL);

	if (!locale || *nl_langinfo_l(THOUSEP, locale) ||
	    strcmp(nl_langinfo_l(RADIXCHAR, locale), ".") != 0)
		return locale;
	freelocale(locale);
	return NULL;
}

void output_begin(struct output *output)
{
	const struct options *options = output->options;
	const struct format *format = formats[options->format];
	int fd = options->output_path ? file.fd : options->output_fd;
	time_t now = time(NULL);
	struct tm date;
	struct err err;

	if (options->output_path && !outfile_begin(&file, &err))
		stage_die(&err);
	writer_open(stage_output(), fd);
	output->out = &stage_output()->buf;
	output->notes_in_sight =
		options->format == FORMAT_REPORT && (fd == STDERR_FILENO || isatty(fd));
	if (options->format == FORMAT_RECORDS)
		stage_writes_records(STREAM_COUNTS);
	if (options->format == FORMAT_REPORT && !options->no_big_num)
		output->locale = find_numeric_locale();
	if (options->append)
		strftime(output->started, sizeof output->started, "%FT%T%z",
			 localtime_r(&now, &date));
	if (format->begin)
		format->begin(output);
	/* A report of the whole run has its notes at its foot. */
	if (options->format != FORMAT_REPORT || options->interval_ns)
		write_notes(output);
	stage_flush();
}

void output_table(const struct output *output)
{
	formats[output->options->format]->table(output);
	write_notes(output);
	stage_flush();
}

void output_next_run(const struct output *output, const struct ending *previous)
{
	if (output->options->format != FORMAT_RECORDS)
		return;
	records_format.end(output, previous);
	records_format.begin(output);
	/* Each section stands alone. */
	dict_each(struct note, note, &output->notes->by_text)
		if (dict_index(note) < output->notes->written)
			records_format.note(output, dict_key(&output->notes->by_text, note).ptr);
}

void output_end(const struct output *output, const struct ending *ending)
{
	const struct format *format = formats[output->options->format];

	write_notes(output);
	if (format->end)
		format->end(output, ending);
	stage_flush();
	/* The reader need not wait while the kernel takes tracepoints down at our exit. */
	if (stage_output()->fd != STDERR_FILENO && close(stage_output()->fd) < 0)
		stage_output_failed(errno);
}

void output_add_date_line(const struct output *output)
{
	if (output->options->append)
		buf_printf(output->out, "# started on %s\n", output->started);
}

bool output_hides(const struct output *output, const struct row *row)
{
	const struct options *options = output->options;

	return options->aggregation == PER_THREAD && options->target.kind == TARGET_CPUS &&
	       row->scope != output->table->scopes.items && !row->tally.sum.enabled_ns &&
	       row->status != COUNT_NOT_SUPPORTED;
}

bool output_has_cpus_field(const struct options *options)
{
	return options->aggregation > PER_CPU && options->aggregation < PER_THREAD;
}

void output_add_fixed(struct buf *out, double value, int decimals)
{
	if (!isnan(value))
		text_add_decimal(out, value, decimals);
}

void output_add_count(struct buf *out, const struct row *row)
{
	if (row->series->event->scale != 1)
		output_add_fixed(out, row->value, 6);
	else if (row->value == (double)row->tally.sum.count)
		buf_add_u64(out, row->tally.sum.count);
	else
		output_add_fixed(out, row->value, 0);
}

void output_add_shown_count(struct buf *out, const struct row *row)
{
	if (metrics_is_clock(row->series->event))
		output_add_fixed(out, row->value / NS_PER_MS, 6);
	else
		output_add_count(out, row);
}

const char *output_shown_unit(const struct series *series)
{
	return metrics_is_clock(series->event) ? "msec" : series->event->unit ?: "";
}

const char *output_status_name(enum count_status status)
{
	static const char *const names[] = { "ok", "scaled", "not-counted", "not-supported" };

	return names[status];
}

const char *output_placeholder(enum count_status status)
{
	return status == COUNT_NOT_SUPPORTED ? "<not supported>" : "<not counted>";
}
