#include "pmu-diff/side.h"

#include <dirent.h>

#include "common/collect.h"
#include "common/stage.h"
#include "stream/meta.h"

/* Counts are read as a histogram too, in which these keys carry what a count has beside its value.
 */
#define COUNT_KEYS "status,spread,unit"

struct reading {
	struct side *side;
	struct options *options;
	struct shape *shape;
	struct hist hist; /* of the current run */
};

static void add_default_keys(struct hist_spec *spec, const struct reader *reader)
{
	bool has_both = columns_find(&reader->columns, "dso") >= 0 &&
			columns_find(&reader->columns, "sym") >= 0;

	if (has_both || !collect_add_own_keys(spec, reader))
		collect_add_keys(spec, "dso,sym");
}

static void on_columns(const struct reader *reader, const struct catalog *catalog, void *context)
{
	struct reading *reading = context;
	struct hist_spec *spec = &reading->options->hist;
	const char *sort = reading->options->sort;
	bool is_counts = reader->kind == STREAM_COUNTS;

	(void)catalog;
	if (reading->shape->is_settled) {
		if (is_counts != reading->shape->is_counts)
			stage_usage("%s holds %s, which cannot be compared with %s", reader->name,
				    is_counts ? "counts" : "a profile",
				    is_counts ? "a profile" : "counts");
		return;
	}
	*reading->shape = (struct shape){ true, is_counts };
	if (is_counts && sort)
		stage_usage("counts are compared by event, so -s does not apply");
	for (struct str keys = STR(COUNT_KEYS), key; is_counts && str_split(&keys, ',', &key);)
		collect_add_key(spec, key);
	if (!is_counts && (!sort || *sort == '+'))
		add_default_keys(spec, reader);
	if (sort)
		collect_add_keys(spec, sort + (*sort == '+'));
}

static struct side_event *event_of(struct side *side, struct str name)
{
	return dict_put(&side->events, name, NULL);
}

static void add_to_run(struct figure *figure, struct amount amount, double squares)
{
	if (__builtin_add_overflow(figure->samples, amount.samples, &figure->samples))
		stage_fail(STATUS_FAILURE, "the samples of all runs: " NUM_SUM_TOO_LARGE);
	figure->weight += weight_as_real(amount.period);
	figure->in_run += weight_as_real(amount.period);
	figure->squares += squares;
}

static void add_profile_row(struct reading *reading, const struct tally *row, struct buf *spelt,
			    struct buf *stable)
{
	struct hist *hist = &reading->hist;
	struct side *side = reading->side;
	struct amount amount = { row->samples, tally_period(row) };
	struct str text = dict_key(&hist->rows, row), event = { 0 };

	/* A histogram's callers have rows, but no weight of their own. */
	if (!amount.samples)
		return;
	spelt->len = stable->len = 0;
	hist_spell(hist, text, spelt);
	roster_stabilize(&side->roster, &hist->keys, buf_str(spelt), stable);
	str_split(&text, '\t', &event);
	add_to_run(dict_put(&side->rows, buf_str(stable), NULL), amount, hist_squares(hist, row));
	add_to_run(&event_of(side, event)->total, amount, hist_squares(hist, row));
	num_add_saturating(&side->samples, amount.samples);
}

static void add_count_row(struct reading *reading, const struct tally *row)
{
	struct str unit = dict_key(&reading->hist.rows, row), name = { 0 }, status = { 0 },
		   spread = { 0 };
	double percent = 0;

	str_split(&unit, '\t', &name);
	str_split(&unit, '\t', &status);
	str_split(&unit, '\t', &spread);
	struct side_event *event = event_of(reading->side, name);

	num_parse_real(spread, &percent);
	add_to_run(&event->total, (struct amount){ row->samples, tally_period(row) }, 0);
	event->total.error_in_run += weight_as_real(tally_period(row)) * percent / 100;
	event->uncounted |= str_starts(status, "not-");
	event->unit = arena_copy(&reading->side->events.arena, unit);
	num_add_saturating(&reading->side->samples, row->samples);
}

static void add_events(struct reading *reading)
{
	struct side *side = reading->side;
	struct hist *hist = &reading->hist;

	dict_each(struct tally, row, &hist->rows) {
		struct str text = dict_key(&hist->rows, row), name = { 0 };

		str_split(&text, '\t', &name);
		hist_event(hist, name);
	}
	dict_each(struct hist_event, known, &hist->events) {
		struct side_event *event = event_of(side, dict_key(&hist->events, known));
		struct str line = buf_str(&known->line);
		double missing = weight_as_real(known->missing.period);

		if (!event->unit.len)
			event->unit = arena_copy(&side->events.arena, meta_get(line, "unit"));
		event->sees_all = str_is(meta_get(line, "period"), "1");
		event->sections++;
		if (!known->missing.samples)
			continue;
		add_to_run(&event->total, known->missing,
			   missing * missing / (double)known->missing.samples);
		side->is_limited = true;
	}
}

static void close_run(struct figure *figure, double runs, double seconds)
{
	noise_add_runs(&figure->series[PER_RUN], figure->in_run, figure->error_in_run, runs);
	if (seconds > 0)
		noise_add_runs(&figure->series[PER_SECOND], figure->in_run / seconds,
			       figure->error_in_run / seconds, runs);
	figure->in_run = figure->error_in_run = 0;
}

static void add_quality(struct side *side, const struct hist *hist)
{
	const struct quality *quality = &hist->quality;
	SCOPED(buf_free) struct buf text = { 0 };

	dict_each(char, note, &quality->notes) {
		meta_get_text(dict_key(&quality->notes, note), "text", &text);
		dict_put(&side->notes, buf_str(&text), NULL);
	}
	if (quality_sum(quality, "throttle", "count"))
		dict_put(&side->notes, STR("the kernel throttled sampling, so weights are too low"),
			 NULL);
	num_add_saturating(&side->lost, quality_sum(quality, "lost", "samples"));
	/* A command that the signal for the sampler also ended has not failed. */
	if (!(quality->stopped.len && quality->status > 128))
		side->failed_status = side->failed_status ?: quality->status;
	side->measure.len = 0;
	buf_add(&side->measure, buf_str(&hist->weight));
	dict_each(char, filter, &hist->filters)
		buf_add(&side->measure, dict_key(&hist->filters, filter));
}

static void add_run(struct reading *reading)
{
	struct side *side = reading->side;
	const struct hist *hist = &reading->hist;
	SCOPED(buf_free) struct buf spelt = { 0 }, stable = { 0 };
	double seconds = (double)hist->quality.duration_ns / 1e9;
	uint64_t runs = 1;

	add_events(reading);
	dict_each(struct tally, row, &hist->rows) {
		if (reading->shape->is_counts)
			add_count_row(reading, row);
		else
			add_profile_row(reading, row, &spelt, &stable);
	}
	if (reading->shape->is_counts)
		runs = hist->quality.runs ?: 1;
	dict_each(struct figure, row, &side->rows)
		close_run(row, (double)runs, seconds);
	dict_each(struct side_event, event, &side->events)
		close_run(&event->total, (double)runs, seconds);
	side->sections++;
	side->empty_sections += !hist->rows.values.count;
	side->runs += (double)runs;
	side->stopped_sections += hist->quality.stopped.len != 0;
	side->timed_sections += seconds > 0;
	side->inverse_seconds += seconds > 0 ? (double)runs / seconds : 0;
	add_quality(side, hist);
	for (size_t i = reading->shape->keys.count; i < hist->keys.count; i++)
		columns_add_copy(&reading->shape->keys, &hist->keys.items[i]);
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* The files of a folder in the order of their names, or else path alone; then NULL. */
static char **list_files(const char *path)
{
	struct dirent **entries = NULL;
	int count = strcmp(path, "-") == 0 ? -1 : scandir(path, &entries, is_visible, alphasort);
	char **files = xcalloc(count < 0 ? 2 : (size_t)count + 1, sizeof *files);

	if (!count)
		stage_fail(STATUS_FAILURE, "the folder %s holds no runs", path);
	if (count < 0)
		files[0] = xstrdup(path);
	for (int i = 0; i < count; i++) {
		files[i] = xasprintf("%s/%s", path, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return files;
}

void side_read(struct side *side, char *path, struct options *options, struct shape *shape)
{
	struct reading reading = { side, options, shape };
	AUTO_FREE char **files = list_files(path);

	*side = (struct side){ .name = strcmp(path, "-") == 0 ? "stdin" : path,
			       .rows = DICT_OF(struct figure),
			       .events = DICT_OF(struct side_event) };
	records_open(&side->records, files, 0);
	for (bool more = true; more; hist_free(&reading.hist)) {
		hist_init(&reading.hist, &options->hist);
		more = collect_run(&(struct collector){ &side->records, &reading.hist, on_columns,
							.context = &reading });
		if (more)
			add_run(&reading);
	}
	for (char **file = files; *file; file++)
		free(*file);
}

void side_free(struct side *side)
{
	records_close(&side->records);
	dict_free(&side->rows);
	dict_free(&side->events);
	roster_free(&side->roster);
	buf_free(&side->measure);
	dict_free(&side->notes);
}
