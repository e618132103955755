#include "histo/settle.h"

#include "common/stage.h"
#include "histo/defaults.h"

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

static bool names(const struct buf *list, const char *figure)
{
	struct str rest = buf_str(list);

	str_skip(&rest, "+");
	for (struct str part; str_split(&rest, ',', &part);) {
		AUTO_FREE char *name = str_dup(part);

		if (strcmp(key_canonical(name), figure) == 0)
			return true;
	}
	return false;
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
	if (options->children == CHOICE_YES && options->hist.branches != BRANCHES_IF_KEYED)
		stage_usage("branches are not calls, so they have no children");
	/* By stack, each stack would be a row for each of its frames. */
	if (options->children == CHOICE_OPEN &&
	    (obstacle || options->hist.branches != BRANCHES_IF_KEYED ||
	     hist_find_key(&options->hist, "stack") >= 0))
		options->children = CHOICE_NO;
	options->hist.keeps_paths = options->children != CHOICE_NO || options->report.graph.mode;
}

void settle_keys(struct options *options, const struct reader *reader,
		 const struct catalog *catalog)
{
	const struct hist_spec *spec = &options->hist;

	defaults_choose_keys(options, reader, catalog);
	options->has_keys = true;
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
	bool lacks_locations = hist_find_key(hist->spec, "srcline") >= 0 &&
			       hist->stacks.frames.values.count && !hist->stacks.has_locations;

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
	if (graph->mode && graph->by_location && !graph->has_branches &&
	    hist->stacks.frames.values.count && !hist->stacks.has_locations)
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
		AUTO_FREE char *text = xasprintf("some records had no %s, and weigh nothing",
						 buf_text(&hist->weight));

		note(hist, text);
	}
	if (hist->lacks_branches)
		note(hist, "these samples have no branches; pmu-sample -b records them");
	if (hist->branchless)
		note(hist, "some samples had no branches, and do not count");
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
	report->order = ORDER_PERIOD;
	if (figure && strcmp(figure, "samples") == 0)
		report->order = ORDER_SAMPLES;
	else if (report->children && (!figure || strcmp(figure, "children") == 0))
		report->order = ORDER_CHILDREN;
	if (!options->has_graph_order)
		report->graph.from_caller = report->children;
}
