/* pmu-timehist: turns scheduler events into wait, delay and run times. */
#include "base/digits.h"
#include "base/num.h"
#include "common/input.h"
#include "common/stage.h"
#include "hist/quality.h"
#include "pmu-timehist/rows.h"
#include "stream/meta.h"

struct timehist {
	struct options options;
	struct input input;
	struct quality quality;
	struct sched_events events;
	struct history history;
	struct totals totals;
	bool has_begun, has_switches, misses_migrations;
	uint64_t samples, runs, startless_runs;
};

static bool passes(const struct filter *filter, const struct history_run *run)
{
	array_each(set, &filter->sets) {
		/* The columns are pid, tid and cpu. */
		int64_t id = *set->column == 'p'   ? run->pid
			     : *set->column == 't' ? run->tid
						   : (int64_t)run->cpu;
		char digits[DIGITS_ROOM];

		if (id < 0 ||
		    !filter_set_passes(set, str_between(digits, digits_put_u64(digits, id))))
			return false;
	}
	return !filter->spans.count || filter_passes_time(filter, run->end_ns);
}

static void begin_output(struct timehist *all)
{
	struct buf *out = &stage_output()->buf;

	all->has_begun = true;
	meta_write_section(out, STREAM_TABLE);
	quality_write_origin(&all->quality, out);
	rows_write_columns(&all->options, out);
}

static void take_run(struct timehist *all, struct history_run *run)
{
	all->runs++;
	all->startless_runs += run->run_ns == HISTORY_UNKNOWN;
	if (!all->events.has_migrate)
		run->pre_migration_ns = HISTORY_UNKNOWN;
	bool counts = passes(&all->options.filter, run);

	if (all->options.summary) {
		if (counts && !totals_add(&all->totals, run))
			input_fail(&all->input, NUM_SUM_TOO_LARGE);
		if (run->is_last)
			totals_retire(&all->totals, run);
	} else if (counts) {
		if (!all->has_begun)
			begin_output(all);
		rows_write_run(&all->options, run, &stage_output()->buf);
		writer_commit(stage_output());
	}
}

static void take_record(struct timehist *all)
{
	struct sched_event event;
	struct history_run run;
	struct err err;

	all->samples++;
	if (!sched_events_decode(&all->events, &all->input.reader.fields, &event, &err))
		input_fail(&all->input, "%s", err.text);
	if (event.kind != SCHED_OTHER_EVENT && history_take(&all->history, &event, &run))
		take_run(all, &run);
}

static void take_meta(struct timehist *all, struct str line)
{
	struct str name = meta_name(line);

	sched_events_take_meta(&all->events, line);
	if (str_is(name, "gap") || str_is(name, "lost"))
		history_note_gap(&all->history);
	if (!str_is(name, "event"))
		quality_take(&all->quality, line);
}

static void close_section(struct timehist *all, struct str end)
{
	quality_close_section(&all->quality, end, all->samples);
	all->samples = 0;
	all->has_switches |= all->events.has_switch;
	all->misses_migrations |= all->events.has_switch && !all->events.has_migrate;
	sched_events_free(&all->events);
	history_free(&all->history);
	totals_retire_all(&all->totals);
}

static void take_item(struct timehist *all, enum item item)
{
	const struct reader *reader = &all->input.reader;
	struct err err;

	if (item == ITEM_SECTION && reader->kind != STREAM_SAMPLES)
		input_fail(&all->input, "this needs samples, not a stream of the kind \"%s\"",
			   stream_kind_names[reader->kind]);
	if (item == ITEM_COLUMNS &&
	    !sched_events_take_columns(&all->events, &reader->columns, &err))
		input_fail(&all->input, "%s", err.text);
	if (item == ITEM_META)
		take_meta(all, input_line(&all->input));
	if (item == ITEM_END || item == ITEM_ERROR || item == ITEM_CUT)
		close_section(all, item == ITEM_END ? input_line(&all->input) : (struct str){ 0 });
}

static void note_shortfalls(struct timehist *all)
{
	enum { FEW_RUNS = 20 };

	if (all->options.pre_migrations && all->misses_migrations)
		quality_note(&all->quality, "the times before migrations are unknown without the "
					    "event sched:sched_migrate_task");
	if (all->startless_runs > FEW_RUNS && all->startless_runs > all->runs / 2)
		quality_note(
			&all->quality,
			"most runs have no recorded start, so their times are unknown; record all tasks (-a)");
}

static void finish(struct timehist *all)
{
	struct writer *output = stage_output();

	if (!all->has_switches && all->input.status)
		return;
	if (!all->has_switches)
		stage_fail(STATUS_FAILURE,
			   "the input has no sched:sched_switch events; record with "
			   "pmu-sample --sched or perf sched record");
	if (!all->has_begun)
		begin_output(all);
	totals_finish(&all->totals);
	array_each(thread, &all->totals.threads) {
		rows_write_thread(&all->options, *thread, !all->misses_migrations, &output->buf);
		writer_commit(output);
	}
	totals_free(&all->totals);
	note_shortfalls(all);
	quality_write_findings(&all->quality, &output->buf);
	if (!all->input.incomplete)
		quality_write_end(&all->quality, &output->buf);
}

int main(int argc, char **argv)
{
	static struct timehist all;

	stage_init("pmu-timehist");
	stage_writes_records(STREAM_TABLE);
	options_parse(&all.options, argc, argv);
	quality_init(&all.quality);
	input_open(&all.input, all.options.paths);
	for (enum item item; (item = input_next(&all.input)) != ITEM_EOF;) {
		if (item == ITEM_RECORD)
			take_record(&all);
		else
			take_item(&all, item);
	}
	finish(&all);
	input_finish(&all.input);
}
