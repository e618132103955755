#include "pmu-top/options.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/num.h"
#include "common/display.h"
#include "common/stage.h"
#include "hist/keys.h"
#include "pmu-top/catalogue.h"

const char *const tool_names[TOOLS] = { "pmu-sample", "symbolize", "histo", "pmu-annotate" };

enum {
	OPT_FIELDS = OPT_LONG_ONLY,
	OPT_PERIOD,
	OPT_CALL_GRAPH,
	OPT_SYM_ANNOTATE,
	OPT_STDIO,
	OPT_TUI,
	OPT_INHERIT,
	OPT_OF_STAGE, /* and upwards, by the place in the catalogue */
};

/* clang-format off */
static const struct opt own_options[] = {
	{ 'd', "delay", "TIME", "seconds between refreshes (2)" },
	{ 'E', "entries", "N", "show at most so many rows" },
	{ 'f', "count-filter", "N", "hide rows of fewer samples" },
	{ 'z', "zero", NULL, "show only the last interval; otherwise history decays" },
	{ 'K', "hide_kernel_symbols", NULL, "leave out the kernel" },
	{ 'K', "hide-kernel-symbols" },
	{ 'U', "hide_user_symbols", NULL, "leave out user code" },
	{ 'U', "hide-user-symbols" },
	{ 's', "sort", "KEYS", "add up by these columns, and record what they need" },
	{ OPT_FIELDS, "fields", "LIST", "show these columns, in this order" },
	{ 'n', "show-nr-samples", NULL, "add the number of samples" },
	{ OPT_PERIOD, "show-total-period", NULL, "add the sum of the periods" },
	{ 'H', "hierarchy", NULL, "nest the rows under the subtotals of their keys" },
	{ 'w', "column-widths", "LIST", "the widths of the first columns; 0 is no limit" },
	{ 'g', "stacks", NULL, "record stacks, for children and call graphs" },
	{ OPT_CALL_GRAPH, "call-graph", "SPEC", "the same, in detail: dwarf,fractal,5,caller" },
	{ OPT_SYM_ANNOTATE, "sym-annotate", "SYMBOL", "start with this function's instructions" },
	{ OPT_STDIO, "stdio", NULL, "no cursor, all call graphs open, and the last table stays" },
	{ OPT_TUI, "tui", NULL, "undo --stdio" },
	{ OPT_INHERIT, "inherit", NULL, "undo --no-inherit" },
};

/* perf top's letters for the options of the stages, whose own letters clash. */
static const struct letter {
	char letter;
	const char *name;
} letters[] = {
	{ 'a', "all-cpus" },	{ 'C', "cpu" },		{ 'p', "pid" },
	{ 't', "tid" },		{ 'u', "uid" },		{ 'G', "cgroup" },
	{ 'i', "no-inherit" },	{ 'e', "event" },	{ 'F', "freq" },
	{ 'c', "count" },	{ 'm', "mmap-pages" },	{ 'r', "realtime" },
	{ 'b', "branch-any" },	{ 'j', "branch-filter" }, { 'v', "verbose" },
	{ 'k', "vmlinux" },	{ 'D', "dump-symtab" },	{ 'M', "disassembler-style" },
};

/* What a key or an option needs of another stage, unless another option has settled it. */
static const struct need {
	const char *names; /* NULL for always */
	enum tool tool;
	const char *option, *unless;
} needs[] = {
	{ "stack parent children --children --parent --exclude-other --ignore-callees --focus "
	  "--ignore --branch-history", TOOL_SAMPLER, "stacks", "--call-graph" },
	{ "srcline srcfile srcline_from srcline_to", TOOL_SYMBOLIZE, "srcline" },
	{ "build_id vaddr", TOOL_SYMBOLIZE, "ids" },
	{ "cgroup", TOOL_SAMPLER, "all-cgroups" },
	{ "cgroup_id", TOOL_SAMPLER, "namespaces" },
	{ "state", TOOL_SAMPLER, "wall", "--event --sched" },
	{ "weight local_weight", TOOL_SAMPLER, "weight" },
	{ "transaction", TOOL_SAMPLER, "transaction" },
	{ "addr symbol_daddr dso_daddr symbol_iaddr mem tlb snoop locked", TOOL_SAMPLER, "data" },
	{ "dso_from dso_to sym_from sym_to srcline_from srcline_to mispredict in_tx abort cycles "
	  "--branch-history --branch-stack", TOOL_SAMPLER, "branch-any", "--branch-filter" },
	{ "--branch-any --branch-filter", TOOL_HISTO, "branch-stack", "--branch-history" },
	/* The sampler's rings are made for far more than the default event can send. */
	{ NULL, TOOL_SAMPLER, "mmap-pages=1M", "--mmap-pages --event --pfm-events --freq --count "
	  "--sched --wall --stacks --call-graph --branch-any --branch-filter --overwrite" },
};
/* clang-format on */

/* An option goes to the first stage that has it; these go to every such stage. */
#define SHARED "group max-stack raw-trace vmlinux symfs debug-dir debuginfod"
/* These are about files or formats that pmu-top has no use for, or mean more in a later stage. */
static const char *const withheld[TOOLS] = { "output weight", "", "separator graph",
					     "symbol input" };

struct parsing {
	struct options *options;
	struct catalogue catalogue;
	ARRAY(struct opt) table;
	struct buf names; /* the keys and --options given, with blanks between them */
	bool no_inherit;
};

static bool lists(const char *list, struct str name)
{
	for (struct str rest = str_of(list), word; (word = str_word(&rest)).len;)
		if (str_equal(word, name))
			return true;
	return false;
}

static bool is_in_table(const struct parsing *parsing, const char *name)
{
	array_each(opt, &parsing->table)
		if (strcmp(opt->name, name) == 0)
			return true;
	return false;
}

static void build_table(struct parsing *parsing)
{
	for (size_t i = 0; i < COUNT_OF(own_options); i++)
		array_push(&parsing->table, own_options[i]);
	array_each(option, &parsing->catalogue) {
		struct opt opt = option->opt;

		if (is_in_table(parsing, opt.name) ||
		    lists(withheld[option->tool], str_of(opt.name)))
			continue;
		opt.id = OPT_OF_STAGE + (int)(option - parsing->catalogue.items);
		for (size_t i = 0; i < COUNT_OF(letters); i++)
			if (strcmp(letters[i].name, opt.name) == 0)
				opt.id = (unsigned char)letters[i].letter;
		array_push(&parsing->table, opt);
	}
	array_push(&parsing->table, (struct opt){ 0 });
}

static void pass_on(struct options *options, enum tool tool, const struct opt_parser *parser)
{
	words_add(&options->words[tool], "--%s%s%s", parser->name, parser->arg ? "=" : "",
		  parser->arg ?: "");
}

static void take_for_stages(struct parsing *parsing, const struct opt_parser *parser)
{
	struct options *options = parsing->options;
	struct str name = str_of(parser->name);
	bool is_shared = lists(SHARED, name);

	buf_printf(&parsing->names, " --%s", parser->name);
	options->overwrite |= str_is(name, "overwrite");
	options->dump_symtab |= str_is(name, "dump-symtab");
	for (enum tool tool = 0; tool < TOOLS; tool++) {
		if (!catalogue_find(&parsing->catalogue, tool, parser->name) ||
		    lists(withheld[tool], name))
			continue;
		pass_on(options, tool, parser);
		if (is_shared)
			continue;
		options->starts_sampler |= tool == TOOL_SAMPLER;
		return;
	}
}

static void take_keys(struct parsing *parsing, const struct opt_parser *parser)
{
	struct str rest = str_of(parser->arg);

	pass_on(parsing->options, TOOL_HISTO, parser);
	str_skip(&rest, "+");
	for (struct str part; str_split(&rest, ',', &part);) {
		AUTO_FREE char *key = str_dup(str_trim(part));

		buf_printf(&parsing->names, " %s", key_canonical(key));
	}
}

/* perf top's one list holds how to record, with the size of a copy after it, and how to draw. */
static void take_call_graph(struct parsing *parsing, const struct opt_parser *parser)
{
	struct options *options = parsing->options;
	struct str rest = str_of(parser->arg), after = rest, word = { 0 };

	str_split(&after, ',', &word);
	if (lists("fp dwarf lbr", word)) {
		uint64_t size;

		rest = after;
		if (str_is(word, "dwarf") && str_split(&after, ',', &word) &&
		    num_parse_u64(word, &size))
			rest = after;
		buf_add_text(&parsing->names, " --call-graph");
		words_add(&options->words[TOOL_SAMPLER], "--call-graph=%.*s",
			  (int)(rest.ptr ? (size_t)(rest.ptr - 1 - parser->arg)
					 : strlen(parser->arg)),
			  parser->arg);
	}
	if (strstr(parser->arg, "branch"))
		buf_add_text(&parsing->names, " --branch-history");
	free(options->graph_spec);
	options->graph_spec = rest.ptr ? str_dup(rest) : NULL;
}

static bool take_setting(struct options *options, int id, const struct opt_parser *parser)
{
	if (id == 'd')
		options->delay_ns = opt_duration_ns(parser);
	else if (id == 'E')
		options->entries = opt_u64(parser, 0, UINT64_MAX);
	else if (id == 'f')
		options->count_filter = opt_u64(parser, 0, UINT64_MAX);
	else if (id == 'z')
		options->zero = true;
	else if (id == 'K')
		options->hide_kernel = true;
	else if (id == 'U')
		options->hide_user = true;
	else if (id == 'n')
		options->look.show_samples = true;
	else if (id == OPT_PERIOD)
		options->look.show_period = true;
	else if (id == 'H')
		options->look.hierarchy = true;
	else if (id == 'w')
		display_take_widths(&options->look, parser);
	else if (id == OPT_SYM_ANNOTATE)
		options->symbol = parser->arg;
	else if (id == OPT_STDIO || id == OPT_TUI)
		options->stdio = id == OPT_STDIO;
	else
		return false;
	return true;
}

static void take(struct parsing *parsing, int id, const struct opt_parser *parser)
{
	if (id == 's' || id == OPT_FIELDS) {
		take_keys(parsing, parser);
	} else if (id == 'g' || id == OPT_CALL_GRAPH) {
		parsing->options->wants_graphs = true;
		buf_add_text(&parsing->names, " stack");
		if (id == OPT_CALL_GRAPH)
			take_call_graph(parsing, parser);
	} else if (id == 'i' || id == OPT_INHERIT) {
		parsing->no_inherit = id == 'i';
	} else if (!take_setting(parsing->options, id, parser)) {
		take_for_stages(parsing, parser);
	}
}

static bool has_any(struct parsing *parsing, const char *names)
{
	for (struct str rest = buf_str(&parsing->names), name; (name = str_word(&rest)).len;)
		if (names && lists(names, name))
			return true;
	return false;
}

static void meet_needs(struct parsing *parsing)
{
	for (const struct need *need = needs; need < needs + COUNT_OF(needs); need++) {
		if ((need->names && !has_any(parsing, need->names)) ||
		    has_any(parsing, need->unless))
			continue;
		words_add(&parsing->options->words[need->tool], "--%s", need->option);
		buf_printf(&parsing->names, " --%s", need->option);
	}
}

static bool stdin_may_have_samples(void)
{
	struct stat status;

	return fstat(STDIN_FILENO, &status) == 0 && !S_ISCHR(status.st_mode);
}

void options_parse(struct options *options, int argc, char **argv)
{
	static struct parsing parsing;

	*options = (struct options){ .delay_ns = 2 * NS_PER_SECOND };
	parsing.options = options;
	catalogue_read(&parsing.catalogue);
	build_table(&parsing);
	const struct usage usage = {
		"[OPTION]... [--] [COMMAND [ARG]...]",
		"Show where the time goes, live. With no target it watches the whole system,\n"
		"or reads samples from standard input if that is a pipe or a file.",
		parsing.table.items,
		.runs_command = true,
	};
	struct opt_parser parser = opt_begin(&usage, argc, argv);

	for (int id; (id = opt_next(&parser));)
		take(&parsing, id, &parser);
	meet_needs(&parsing);
	if (parsing.no_inherit)
		words_add(&options->words[TOOL_SAMPLER], "--no-inherit");
	options->starts_sampler |=
		*parser.operands || parsing.no_inherit || !stdin_may_have_samples();
	words_add(&options->words[TOOL_SAMPLER], "--");
	for (char **operand = parser.operands; *operand; operand++)
		words_add(&options->words[TOOL_SAMPLER], "%s", *operand);
}
