#include "histo/options.h"

#include <unistd.h>

#include "common/lists.h"
#include "common/stage.h"
#include "csv/cell.h"
#include "stream/meta.h"

#define DEFAULT_PARENT "^(__(x64|arm64)_)?sys_|^(do|exc)_page_fault"
#define DEFAULT_THRESHOLD 0.5

enum {
	OPT_PERCENT_LIMIT = OPT_LONG_ONLY,
	OPT_WEIGHT,
	OPT_TIME_QUANTUM,
	OPT_GROUP,
	OPT_GROUP_SORT_IDX,
	OPT_DSOS,
	OPT_PID,
	OPT_TID,
	OPT_TIME,
	OPT_PERCENTAGE,
	OPT_CHILDREN,
	OPT_NO_CHILDREN,
	OPT_CALL_GRAPH,
	OPT_IGNORE_CALLEES,
	OPT_FOCUS,
	OPT_IGNORE,
	OPT_MAX_STACK,
	OPT_SEPARATOR,
	OPT_SWITCH_ON,
	OPT_SWITCH_OFF,
	OPT_SHOW_ON_OFF,
	OPT_BRANCH_HISTORY,
	OPT_MEM_MODE,
};

static const struct opt table[] = {
	{ 's', "sort", "KEYS", "add up by these columns (comm,dso,sym); +KEY adds to those" },
	{ 'F', "fields", "FIELDS", "the columns for fmt to show; its keys are added up by too" },
	{ OPT_WEIGHT, "weight", "COLUMN", "add up this column in place of period" },
	{ OPT_TIME_QUANTUM, "time-quantum", "TIME", "the step of the key time (100ms)" },
	{ OPT_SEPARATOR, "separator", "CHAR", "of CSV input, if its header does not show it" },
	{ 'b', "branch-stack", NULL, "count each taken branch in place of its sample" },
	{ OPT_MEM_MODE, "mem-mode", NULL,
	  "weigh memory accesses by their cost, by the keys for them" },
	{ 'd', "delay", "SECONDS", "write a histogram this often; older samples fade" },
	{ 'z', "zero", NULL, "with -d, start each one afresh" },
	{ OPT_PERCENT_LIMIT, "percent-limit", "PCT", "hide rows under this share" },
	{ 'E', "entries", "N", "show at most so many rows of each event" },
	{ 'f', "count-filter", "N", "hide rows of fewer samples" },
	{ OPT_GROUP, "group", NULL, "show the events side by side" },
	{ OPT_GROUP_SORT_IDX, "group-sort-idx", "N", "and order them by this event, from 0" },
	{ 'c', "comms", "NAMES", "only these commands; file://PATH reads a list" },
	{ OPT_DSOS, "dsos", "NAMES", "only these programs and libraries" },
	{ 'S', "symbols", "NAMES", "only these functions" },
	{ OPT_PID, "pid", "LIST", "only these processes" },
	{ OPT_TID, "tid", "LIST", "only these threads" },
	{ 'C', "cpu", "LIST", "only these CPUs, as in 0,2-3" },
	{ OPT_TIME, "time", "START,STOP", "only this time, in seconds" },
	{ 'K', "hide_kernel_symbols", NULL, "leave out the kernel" },
	{ 'K', "hide-kernel-symbols" },
	{ 'U', "hide_user_symbols", NULL, "leave out user code" },
	{ 'U', "hide-user-symbols" },
	{ OPT_SWITCH_ON, "switch-on", "EVENT", "only what follows this event" },
	{ OPT_SWITCH_OFF, "switch-off", "EVENT", "and comes before this one" },
	{ OPT_SHOW_ON_OFF, "show-on-off-events", NULL, "count those two as well" },
	{ OPT_PERCENTAGE, "percentage", "HOW", "absolute (default), or relative to what is left" },
	{ OPT_CHILDREN, "children", NULL, "add callees to their callers (default with stacks)" },
	{ OPT_NO_CHILDREN, "no-children", NULL, "do not" },
	{ 'g', "graph", NULL, "a call graph under each row" },
	{ OPT_CALL_GRAPH, "call-graph", "SPEC", "the same, in detail: graph,0.5,caller,function" },
	{ OPT_BRANCH_HISTORY, "branch-history", NULL,
	  "the same, with the branches that led to each sample" },
	{ 'p', "parent", "REGEX", "add the key parent: the nearest caller that matches" },
	{ 'x', "exclude-other", NULL, "only samples that have such a parent" },
	{ OPT_IGNORE_CALLEES, "ignore-callees", "REGEX",
	  "give these functions their callees' samples" },
	{ OPT_FOCUS, "focus", "REGEX", "only stacks with a function that matches" },
	{ OPT_IGNORE, "ignore", "REGEX", "only stacks without one" },
	{ OPT_MAX_STACK, "max-stack", "N", "use only the N innermost frames; 0 ignores stacks" },
	{ 0 },
};

static const struct usage usage = {
	"[OPTION...] [FILE...]",
	"Add up samples, histograms, tables or CSV by any keys. fmt shows the result.",
	table,
	.elsewhere = ". Files are operands, and -n, -H, -w and --show-total-period are fmt's",
};

const char *const graph_mode_names[GRAPH_MODES] = { "none", "graph", "fractal", "flat", "folded" };

/* The place of word among count words, or -1. */
static int find_word(struct str word, const char *const *words, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (str_is(word, words[i]))
			return (int)i;
	return -1;
}

static void use_branches(struct options *options, bool in_stack)
{
	typeof(options->hist.branches) use = in_stack ? BRANCHES_IN_STACK : BRANCHES_COUNTED;

	if (options->hist.branches != BRANCHES_IF_KEYED && options->hist.branches != use)
		stage_usage("-b counts branches and a branch history counts samples; choose one");
	options->hist.branches = use;
	options->report.graph.has_branches = in_stack;
}

static bool take_graph_word(struct options *options, struct str word)
{
	static const char *const keys[] = { "function", "address", "srcline" };
	static const char *const values[] = { "percent", "period", "count" };
	struct graph_spec *graph = &options->report.graph;
	int at;

	if ((at = find_word(word, graph_mode_names, GRAPH_MODES)) >= 0) {
		graph->mode = at;
	} else if ((at = find_word(word, keys, COUNT_OF(keys))) >= 0) {
		options->graph_key = keys[at];
		graph->by_location = at != 0;
	} else if ((at = find_word(word, values, COUNT_OF(values))) >= 0) {
		options->graph_value = values[at];
	} else if (str_is(word, "branch")) {
		use_branches(options, true);
	} else if (str_is(word, "caller") || str_is(word, "callee")) {
		options->has_graph_order = true;
		graph->from_caller = str_is(word, "caller");
	} else {
		return false;
	}
	return true;
}

static void take_call_graph(struct options *options, const struct opt_parser *parser)
{
	struct graph_spec *graph = &options->report.graph;
	int numbers = 0;

	graph->mode = GRAPH_ABSOLUTE;
	for (struct str rest = str_of(parser->arg), word; str_split(&rest, ',', &word);) {
		if (take_graph_word(options, word))
			continue;
		if (!(numbers == 0 && num_parse_real(word, &graph->threshold) &&
		      graph->threshold >= 0 && graph->threshold <= 100) &&
		    !(numbers == 1 && num_parse_u64(word, &graph->max_chains)))
			opt_refuse(
				parser,
				"a list out of: graph, fractal, flat, folded or none; a threshold in percent and then a limit; "
				"caller or callee; function, address or srcline; branch; percent, period or count");
		numbers++;
	}
}

/* A pattern that is given twice matches what either does. */
static void add_pattern(struct buf *pattern, const struct opt_parser *parser)
{
	AUTO_FREE regex_t *checked = lists_compile(parser->name, parser->arg);

	regfree(checked);
	buf_printf(pattern, "%s%s", pattern->len ? "|" : "", parser->arg);
}

static void hide_modes(struct filter *filter, const char *host, const char *guest)
{
	filter_add(filter, "mode", str_of(host), true);
	filter_add(filter, "mode", str_of(guest), true);
}

static bool take_filter(struct options *options, int id, const struct opt_parser *parser,
			struct buf *patterns)
{
	struct filter *filter = &options->hist.filter;

	if (id == 'c' || id == OPT_DSOS || id == 'S')
		lists_add_names(filter, id == 'c' ? "comm" : id == 'S' ? "sym" : "dso", parser);
	else if (id == OPT_PID || id == OPT_TID)
		lists_add_ids(filter, parser->name, parser);
	else if (id == 'C')
		lists_add_cpus(filter, parser);
	else if (id == OPT_TIME)
		lists_add_times(filter, parser);
	else if (id == 'K')
		hide_modes(filter, "k", "gk");
	else if (id == 'U')
		hide_modes(filter, "u", "gu");
	else if (id == OPT_FOCUS || id == OPT_IGNORE)
		add_pattern(&patterns[id == OPT_FOCUS ? PATTERN_FOCUS : PATTERN_IGNORE], parser);
	else if (id == OPT_SWITCH_ON || id == OPT_SWITCH_OFF)
		*(id == OPT_SWITCH_ON ? &options->hist.window.on : &options->hist.window.off) =
			parser->arg;
	else if (id == 'x')
		options->hist.stack_rules.exclude_other = true;
	else
		return false;
	meta_begin(&options->filter_lines, "filter");
	buf_printf(&options->filter_lines, "\toption=--%s", parser->name);
	if (parser->arg)
		meta_add_text(&options->filter_lines, "value", str_of(parser->arg));
	meta_end(&options->filter_lines);
	return true;
}

static void add_list(struct buf *list, const struct opt_parser *parser)
{
	const char *names = parser->arg + (parser->arg[0] == '+');

	if (!names[strspn(names, ", ")])
		opt_refuse(parser, "a list of column names");
	if (list->len)
		buf_printf(list, ",%s", names);
	else
		buf_add_text(list, parser->arg);
}

static char one_byte_separator(const struct opt_parser *parser)
{
	SCOPED(buf_free) struct buf separator = { 0 };
	struct err err;

	if (!cell_parse_separator(parser->arg, &separator, &err) || separator.len != 1)
		opt_refuse(parser, "one byte that is no quote, such as : or \\t");
	return separator.data[0];
}

static bool take_report_option(struct options *options, int id, const struct opt_parser *parser)
{
	struct report_spec *report = &options->report;

	switch (id) {
	case OPT_PERCENT_LIMIT:
		report->percent_limit = opt_percent(parser, 0, 100);
		return true;
	case 'E':
		report->max_rows = opt_u64(parser, 0, UINT64_MAX);
		return true;
	case 'f':
		report->min_samples = opt_u64(parser, 0, UINT64_MAX);
		return true;
	case OPT_GROUP_SORT_IDX:
		report->sort_event = opt_u64(parser, 0, UINT64_MAX);
		report->group = true;
		return true;
	case OPT_GROUP:
		report->group = true;
		return true;
	case OPT_PERCENTAGE:
		report->relative = strcmp(parser->arg, "relative") == 0;
		if (!report->relative && strcmp(parser->arg, "absolute") != 0)
			opt_refuse(parser, "relative or absolute");
		return true;
	case OPT_BRANCH_HISTORY:
		use_branches(options, true);
		__attribute__((fallthrough));
	case 'g':
		report->graph.mode = report->graph.mode ?: GRAPH_ABSOLUTE;
		return true;
	case OPT_CALL_GRAPH:
		take_call_graph(options, parser);
		return true;
	default:
		return false;
	}
}

static void take_option(struct options *options, int id, const struct opt_parser *parser,
			struct buf *patterns)
{
	switch (id) {
	case 's':
	case 'F':
		add_list(id == 's' ? &options->sort : &options->fields, parser);
		break;
	case OPT_WEIGHT:
		options->hist.weight = key_canonical(parser->arg);
		break;
	case OPT_TIME_QUANTUM:
		options->hist.quantum_ns = opt_duration_ns(parser);
		break;
	case 'b':
		use_branches(options, false);
		break;
	case OPT_MEM_MODE:
		options->is_memory_mode = true;
		break;
	case 'd':
		options->is_live = true;
		if (!num_parse_duration(str_of(parser->arg), &options->delay_ns))
			opt_refuse(parser, "a time, such as 2 (seconds) or 500ms");
		break;
	case 'z':
		options->zeroes = true;
		break;
	case OPT_SHOW_ON_OFF:
		options->hist.window.keeps_markers = true;
		break;
	case OPT_SEPARATOR:
		options->separator = one_byte_separator(parser);
		break;
	case OPT_CHILDREN:
	case OPT_NO_CHILDREN:
		options->children = id == OPT_CHILDREN ? CHOICE_YES : CHOICE_NO;
		break;
	case 'p':
		add_pattern(&patterns[PATTERN_PARENT], parser);
		options->has_parent = true;
		break;
	case OPT_IGNORE_CALLEES:
		add_pattern(&patterns[PATTERN_CALLEES], parser);
		break;
	case OPT_MAX_STACK:
		options->hist.stack_rules.max_frames = opt_u64(parser, 0, STREAM_MAX_FRAMES);
		break;
	}
}

/* As perf users write it, -g would take its SPEC for a file. */
static void refuse_detached_spec(const struct options *options)
{
	for (char **path = options->paths; options->report.graph.mode && *path; path++) {
		struct options ignored = { 0 };
		struct str rest = str_of(*path), word = { 0 };

		str_split(&rest, ',', &word);
		if (take_graph_word(&ignored, word) && access(*path, F_OK) < 0)
			stage_usage("-g takes no value; write --call-graph %s", *path);
	}
}

static void settle_implications(struct options *options)
{
	struct hist_spec *spec = &options->hist;

	if (options->zeroes && !options->is_live)
		stage_usage("-z clears the histogram after each interval; give one with -d");
	if (spec->window.keeps_markers && !spec->window.on && !spec->window.off)
		stage_usage("--show-on-off-events needs --switch-on or --switch-off");
	if (spec->branches == BRANCHES_COUNTED && options->report.graph.mode)
		stage_usage("-b counts branches, which have no call graph; see --branch-history");
	if (options->is_memory_mode && !spec->weight)
		spec->weight = "weight";
	if (!options->graph_key) {
		options->report.graph.by_location = options->report.graph.has_branches;
		options->graph_key = options->report.graph.by_location ? "address" : "function";
	}
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);
	struct stack_rules *rules = &options->hist.stack_rules;
	struct buf patterns[PATTERNS] = { 0 };

	*options = (struct options){ .hist.stack_rules.max_frames = STREAM_MAX_FRAMES,
				     .report.graph.threshold = DEFAULT_THRESHOLD,
				     .graph_value = "percent" };
	for (int id; (id = opt_next(&parser));)
		if (!take_filter(options, id, &parser, patterns) &&
		    !take_report_option(options, id, &parser))
			take_option(options, id, &parser, patterns);
	options->paths = parser.operands;
	refuse_detached_spec(options);
	settle_implications(options);
	if (!options->has_parent &&
	    (rules->exclude_other || strstr(buf_text(&options->sort), "parent") ||
	     strstr(buf_text(&options->fields), "parent")))
		buf_add_text(&patterns[PATTERN_PARENT], DEFAULT_PARENT);
	for (int i = 0; i < PATTERNS; i++) {
		if (patterns[i].len)
			rules->patterns[i] = lists_compile("parent", buf_text(&patterns[i]));
		buf_free(&patterns[i]);
	}
}
