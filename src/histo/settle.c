#include "histo/settle.h"

#include <inttypes.h>

#include "common/collect.h"
#include "common/stage.h"

#define DEFAULT_KEYS "comm,dso,sym"

/* The first figure that a list names, or NULL. */
static const char *first_figure(struct buf *list)
{
	static const char *const figures[] = { "overhead", "period", "samples", "children" };
	struct str rest = buf_str(list);

	str_skip(&rest, "+");
	for (struct str part; str_split(&rest, ',', &part);) {
		AUTO_FREE char *name = str_dup(str_trim(part));

		for (size_t i = 0; i < COUNT_OF(figures); i++)
			if (strcmp(key_canonical(name), figures[i]) == 0)
				return figures[i];
	}
	return NULL;
}

static bool names(struct buf *list, const char *figure)
{
	return strstr(buf_text(list), figure);
}

static void add_default_keys(struct hist_spec *spec, const struct reader *reader)
{
	if (reader->kind == STREAM_COUNTS || collect_add_own_keys(spec, reader))
		return;
	if (reader->kind != STREAM_SAMPLES && key_find_column(&reader->columns, "sym") < 0) {
		SCOPED(buf_free) struct buf list = { 0 };

		columns_list(&reader->columns, &list);
		stage_usage(
			"%s is no profile, so it has no default keys; choose some with -s from: %s",
			reader->name, buf_text(&list));
	}
	collect_add_keys(spec, DEFAULT_KEYS);
}

/* Its own name for each key, so that -s SYM and -s sym are one. */
static void adopt_column_names(struct hist_spec *spec, const struct columns *columns)
{
	typeof(spec->keys) typed = spec->keys;

	spec->keys = (typeof(spec->keys)){ 0 };
	array_each(key, &typed) {
		int column = key_find_column(columns, *key);

		collect_add_key(spec, str_of(column < 0 ? *key : columns->items[column].name));
		free(*key);
	}
	array_free(&typed);
}

/* A key that has no value for a caller, or NULL. */
static const char *key_against_children(const struct hist_spec *spec)
{
	array_each(key, &spec->keys)
		if (key_role(*key) == KEY_OF_ADDRESS)
			return *key;
	return NULL;
}

static void choose_children(struct options *options)
{
	const char *obstacle = key_against_children(&options->hist);

	if (options->children == CHOICE_OPEN &&
	    (names(&options->sort, "children") || names(&options->fields, "children")))
		options->children = CHOICE_YES;
	if (options->children == CHOICE_YES && obstacle)
		stage_usage(
			"there are no children by %s, since a stack does not give it for callers",
			obstacle);
	/* Each stack would be a row for each of its frames. */
	if (options->children == CHOICE_OPEN &&
	    (obstacle || hist_find_key(&options->hist, "stack") >= 0))
		options->children = CHOICE_NO;
	options->hist.keeps_paths = options->children != CHOICE_NO || options->report.graph.mode;
}

void settle_keys(struct options *options, const struct reader *reader)
{
	struct hist_spec *spec = &options->hist;
	const char *sort = buf_text(&options->sort), *fields = buf_text(&options->fields);

	/* -s sample alone asks for another order of the usual rows. */
	collect_add_keys(spec, sort + (*sort == '+'));
	bool only_orders = !spec->keys.count && !names(&options->sort, "event");

	hist_spec_clear_keys(spec);
	if (*sort == '+' || (only_orders && (!*fields || *fields == '+')))
		add_default_keys(spec, reader);
	collect_add_keys(spec, sort + (*sort == '+'));
	collect_add_keys(spec, fields + (*fields == '+'));
	if (only_orders && !spec->keys.count && *fields && !names(&options->fields, "event"))
		add_default_keys(spec, reader);
	if (options->has_parent)
		collect_add_keys(spec, "parent");
	adopt_column_names(spec, &reader->columns);
	if (spec->quantum_ns && hist_find_key(spec, "time") < 0)
		stage_usage(
			"--time-quantum is the step of the key time; add that, as in -s time,sym");
	choose_children(options);
}

static void note(struct hist *hist, const char *text)
{
	quality_note(&hist->quality, text);
}

static void settle_children(struct options *options, struct hist *hist)
{
	static const char cannot_merge[] =
		"the children of histograms cannot be added up; make the parts with histo -s +stack";
	bool has_stacks = hist->has_stacks && !hist->had_children;
	bool lacks_locations =
		hist_find_key(hist->spec, "srcline") >= 0 && !hist->stacks.has_locations;

	if (options->children == CHOICE_YES && hist->had_children)
		stage_usage("%s", cannot_merge);
	if (options->children == CHOICE_YES && !has_stacks)
		stage_usage("children need stacks, which pmu-sample -g adds");
	if (options->children == CHOICE_YES && lacks_locations)
		stage_usage(
			"there are no children by srcline, since these stacks have no source lines");
	if (options->children == CHOICE_OPEN && hist->had_children)
		note(hist, cannot_merge);
	options->report.children = has_stacks && !lacks_locations && options->children != CHOICE_NO;
	if (has_stacks && hist->lacks_stacks && hist->spec->keeps_paths)
		note(hist, "a part of the input has no stacks, so its callers are missing");
}

static void check_stacks(const struct options *options, const struct hist *hist)
{
	const struct graph_spec *graph = &options->report.graph;
	bool matches_names = false;

	for (int i = 0; i < PATTERNS; i++)
		matches_names |= hist->spec->stack_rules.patterns[i] != NULL;
	if (graph->mode && !hist->has_stacks)
		stage_usage("a call graph needs stacks, which pmu-sample -g adds");
	if ((graph->mode || matches_names) && hist->stacks.has_raw_frames)
		stage_usage("these stacks have no names yet; put symbolize in front of histo");
	if (graph->mode && graph->by_location && hist->stacks.frames.values.count &&
	    !hist->stacks.has_locations)
		stage_usage(
			"a call graph by %s needs the places of the calls, which symbolize --srcline adds",
			options->graph_key);
}

static void note_gaps(struct hist *hist)
{
	dict_each(struct hist_event, event, &hist->events)
		if (event->missing.samples)
			note(hist, "histograms that had lost rows to a limit were added up: "
				   "the totals are right, but a row may be too small or absent");
	if (hist->unweighted) {
		AUTO_FREE char *text =
			xasprintf("%" PRIu64 " of the records had no %s, and weigh nothing",
				  hist->unweighted, buf_text(&hist->weight));

		note(hist, text);
	}
}

void settle_report(struct options *options, struct hist *hist)
{
	struct report_spec *report = &options->report;
	const char *figure = first_figure(&options->sort)
				     ?: *buf_text(&options->fields) == '+'
					? NULL
					: first_figure(&options->fields);

	settle_children(options, hist);
	check_stacks(options, hist);
	note_gaps(hist);
	if (figure && strcmp(figure, "samples") == 0)
		report->order = ORDER_SAMPLES;
	else if (report->children && (!figure || strcmp(figure, "children") == 0))
		report->order = ORDER_CHILDREN;
	if (!options->has_graph_order)
		report->graph.from_caller = report->children;
}
