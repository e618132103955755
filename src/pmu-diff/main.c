/* pmu-diff: compares profiles or counts, and tells change from noise. */
#include "common/stage.h"
#include "pmu-diff/review.h"
#include "pmu-diff/table.h"
#include "stream/meta.h"

static struct diff {
	struct options options;
	struct shape shape;
	struct side base, changed;
	struct comparison comparison;
	struct review review;
	int input_status; /* of the first side that an earlier stage failed to make */
	struct buf input_error;
} diff;

static void read_side(struct diff *run, struct side *side, char *path)
{
	const struct input *input = &side->records.input;

	side_read(side, path, &run->options, &run->shape);
	if (input->status && !side->samples)
		input_finish(&side->records.input);
	if (input->status && !run->input_status) {
		run->input_status = input->status;
		buf_add(&run->input_error, buf_str(&input->error));
	}
	if (run->options.per == PER_SECOND && side->timed_sections < side->sections)
		stage_usage("--per second needs the duration of each run, which %s does not give",
			    side->name);
}

static void list_events(const struct side *side, struct buf *out)
{
	buf_printf(out, "%s has", side->name);
	dict_each(struct side_event, event, &side->events)
		buf_printf(out, " %.*s%s", STR_ARG(dict_key(&side->events, event)),
			   event->uncounted ? " (not counted)" : "");
	if (!side->events.values.count)
		buf_add_text(out, " no records");
}

static _Noreturn void fail_for_events(const struct diff *run)
{
	static struct buf events;

	list_events(&run->base, &events);
	buf_add_text(&events, ", and ");
	list_events(&run->changed, &events);
	stage_fail(STATUS_FAILURE, "no event to compare: %s", buf_text(&events));
}

static void write_comparison(struct diff *run, struct writer *writer)
{
	compare(&run->comparison, &run->base, &run->changed, &run->options, &run->shape);
	if (!run->comparison.events.count)
		fail_for_events(run);
	review_input(&run->review, &run->comparison, &run->options, &writer->buf);
	review_growth(&run->review, &run->comparison, &run->options);
	table_write(&run->comparison, &run->options, &run->shape, writer);
	compare_free(&run->comparison);
}

int main(int argc, char **argv)
{
	struct writer *writer = stage_output();

	stage_init("pmu-diff");
	stage_writes_records(STREAM_TABLE);
	options_parse(&diff.options, argc, argv);
	/* At once, so that the next stage can tell our death from empty input. */
	meta_write_section(&writer->buf, STREAM_TABLE);
	stage_flush();
	read_side(&diff, &diff.base, diff.options.paths[0]);
	for (char **path = diff.options.paths + 1; *path; path++) {
		read_side(&diff, &diff.changed, *path);
		write_comparison(&diff, writer);
		if (path[1] ||
		    !(diff.base.records.input.incomplete || diff.changed.records.input.incomplete))
			writer_line(writer, STR("#end"));
		if (path[1])
			meta_write_section(&writer->buf, STREAM_TABLE);
		side_free(&diff.changed);
	}
	if (diff.input_status) {
		stage_write_error(buf_str(&diff.input_error));
		stage_exit(diff.input_status);
	}
	if (diff.review.status)
		stage_fail(diff.review.status, "%s", buf_text(&diff.review.why));
	stage_exit(0);
}
