#include "pmu-diff/options.h"

#include "common/opt.h"
#include "common/stage.h"

enum { OPT_FAIL_ABOVE = OPT_LONG_ONLY, OPT_SPREAD, OPT_PER, OPT_PERCENT_LIMIT };

static const struct opt table[] = {
	{ 's', "sort", "KEYS", "match rows by these columns (dso,sym); stack for fmt --flame" },
	{ OPT_FAIL_ABOVE, "fail-above", "PCT",
	  "status 3 if anything grows by more than this share of the baseline's total" },
	{ OPT_SPREAD, "spread", "PCT",
	  "how much runs are taken to vary, where that is not measured (2)" },
	{ OPT_PER, "per", "run|second",
	  "compare totals or rates (rates for runs of a set duration)" },
	{ OPT_PERCENT_LIMIT, "percent-limit", "PCT", "hide rows under this share on both sides" },
	{ 'E', "entries", "N", "show at most so many rows of each event" },
	{ 0 },
};

static const struct usage usage = {
	"[OPTION...] BASE NEW...",
	"Compare profiles or counts with a baseline, and tell change from noise.\n"
	"Each operand is one side: a file of one run or several, or a folder of such files.",
	table,
};

static void take_option(struct options *options, int id, const struct opt_parser *parser)
{
	switch (id) {
	case 's':
		if (!parser->arg[strspn(parser->arg, "+, ")])
			opt_refuse(parser, "a list of column names");
		options->sort = parser->arg;
		break;
	case OPT_FAIL_ABOVE:
		options->fail_above = opt_percent(parser, 0, 1e6);
		options->has_gate = true;
		break;
	case OPT_SPREAD:
		options->spread = opt_percent(parser, 0, 100) / 100;
		break;
	case OPT_PER:
		options->per = strcmp(parser->arg, "second") == 0 ? PER_SECOND : PER_RUN;
		if (options->per == PER_RUN && strcmp(parser->arg, "run") != 0)
			opt_refuse(parser, "run or second");
		break;
	case OPT_PERCENT_LIMIT:
		options->percent_limit = opt_percent(parser, 0, 100);
		break;
	case 'E':
		options->max_rows = opt_u64(parser, 0, UINT64_MAX);
		break;
	}
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);
	int from_stdin = 0;

	*options = (struct options){
		.hist = { .stack_rules.max_frames = STREAM_MAX_FRAMES, .keeps_squares = true },
		.per = PERS,
		.spread = -1,
	};
	for (int id; (id = opt_next(&parser));)
		take_option(options, id, &parser);
	options->paths = parser.operands;
	if (!options->paths[0] || !options->paths[1])
		stage_usage(
			"name a baseline and at least one profile to compare; - is standard input");
	for (char **path = options->paths; *path; path++)
		from_stdin += strcmp(*path, "-") == 0;
	if (from_stdin > 1)
		stage_usage("only one side can come from standard input");
}
