/* pmu-annotate: spreads a function's samples over its instructions or its source lines. */
#include <errno.h>

#include "common/stage.h"
#include "pmu-annotate/table.h"
#include "stream/escape.h"
#include "stream/meta.h"

/* So many hotter functions with no code are named before the rest go unsaid. */
enum { MOST_NOTES = 3 };
enum { MOST_IMAGES = 32 };

struct candidate {
	const struct hot_function *function;
	size_t event; /* the first in which it has samples */
	weight_t period; /* in that event */
};

static struct run {
	struct options options;
	struct input input;
	struct profile profile;
	struct image images[MOST_IMAGES]; /* the last serves all further builds in turn */
	struct table table;
	ARRAY(struct candidate) candidates;
} run;

static bool is_spelling_of(struct str value, struct str typed)
{
	SCOPED(buf_free) struct buf decoded = { 0 };

	escape_decode(&decoded, value);
	return str_equal(value, typed) || str_equal(buf_str(&decoded), typed);
}

static bool is_in_dsos(const struct hot_function *function, const char *list)
{
	for (struct str rest = str_of(list), name; str_split(&rest, ',', &name);)
		if (is_spelling_of(function->dso, str_basename(str_trim(name))))
			return true;
	return !list;
}

/* helper stands for helper@a.c and helper@b.c, but not for helper@plt. */
static bool is_named(const struct hot_function *function, const char *symbol)
{
	struct str sym = function->sym;
	const char *at = memrchr(sym.ptr, '@', sym.len);

	return !symbol || is_spelling_of(sym, str_of(symbol)) ||
	       (at && !str_ends(sym, "@plt") &&
		is_spelling_of(str_between(sym.ptr, at), str_of(symbol)));
}

static void consider(const struct hot_function *function)
{
	struct candidate candidate = { function, SIZE_MAX };
	bool reaches = false;

	dict_each(struct profile_event, event, &run.profile.events) {
		struct amount amount = profile_amount(function, event);

		if (!amount.samples)
			continue;
		if (candidate.event == SIZE_MAX)
			candidate =
				(struct candidate){ function, dict_index(event), amount.period };
		reaches |= run.options.percent_limit <= 0 ||
			   weight_reaches(amount.period, event->total.period,
					  run.options.percent_limit);
	}
	if (reaches)
		array_push(&run.candidates, candidate);
}

static int hotter_first(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return COMPARE(a->event, b->event) ?: COMPARE(b->period, a->period) ?:
	       str_compare(a->function->sym, b->function->sym) ?:
	       COMPARE(dict_index(a->function), dict_index(b->function));
}

static bool choose(struct err *err)
{
	const struct options *options = &run.options;

	dict_each(struct hot_function, function, &run.profile.functions)
		if (is_named(function, options->symbol) && is_in_dsos(function, options->dsos))
			consider(function);
	array_sort(&run.candidates, hotter_first);
	return run.candidates.count ||
	       fail(err, ENOENT, "no %s%s%s%s%s has %s; histo --no-children lists those that do",
		    options->symbol ? "function \"" : "named function", options->symbol ?: "",
		    options->symbol ? "\"" : "", options->dsos ? " in " : "", options->dsos ?: "",
		    options->percent_limit > 0 ? "that share of the samples"
					       : "samples of its own");
}

/* The one that has the build, or else the one to open it in. */
static struct image *image_for(const struct build *build)
{
	size_t at = 0;

	while (at < MOST_IMAGES - 1 && run.images[at].build && run.images[at].build != build)
		at++;
	return &run.images[at];
}

/* Code that is in no file gives way to the next function. A file that is missing or has changed
 * fails the run, though the other functions that were asked for are still annotated. */
static bool annotate(struct err *failure)
{
	bool wants_one = !run.options.symbol && run.options.percent_limit < 0, failed = false;
	size_t passed_over = 0;

	array_each(candidate, &run.candidates) {
		const struct hot_function *function = candidate->function;
		struct image *image = image_for(function->build);
		struct code code;
		struct err err;

		if (!image_read(image, function, &run.options, &code, &err) ||
		    !table_add(&run.table, function, image, &code, &err)) {
			err_fill(&err, err.code, "cannot annotate %s: %s", function->sym.ptr,
				 err.text);
			bool gives_way = err.code == ENOTSUP;

			if (!failed && (!gives_way || !passed_over))
				*failure = err;
			failed |= !gives_way;
			if (gives_way && passed_over++ < MOST_NOTES)
				quality_note(&run.profile.quality, err.text);
			if (gives_way)
				continue;
		}
		if (wants_one)
			break;
	}
	return !failed && run.table.records.len;
}

static void write_table(struct writer *writer)
{
	quality_write_origin(&run.profile.quality, &writer->buf);
	dict_each(struct profile_event, event, &run.profile.events)
		if (event->line.len)
			writer_line(writer, buf_str(&event->line));
	quality_write_findings(&run.profile.quality, &writer->buf);
	table_write_header(&run.table, &writer->buf);
	buf_add(&writer->buf, buf_str(&run.table.records));
}

int main(int argc, char **argv)
{
	struct writer *writer = stage_output();
	struct err err;

	stage_init("pmu-annotate");
	stage_writes_records(STREAM_TABLE);
	options_parse(&run.options, argc, argv);
	input_open(&run.input, run.options.paths.items);
	/* At once, so that the next stage can tell our death from empty input. */
	meta_write_section(&writer->buf, STREAM_TABLE);
	stage_flush();
	profile_read(&run.profile, &run.input);
	table_init(&run.table, &run.options, &run.profile);
	bool done = choose(&err) && annotate(&err);

	if (run.table.records.len)
		write_table(writer);
	if (run.table.records.len && !run.input.incomplete)
		quality_write_end(&run.profile.quality, &writer->buf);
	/* An earlier stage's failure is the cause of having nothing to annotate. */
	if (!done && (run.candidates.count || !run.input.status))
		stage_die(&err);
	input_finish(&run.input);
}
