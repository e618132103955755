#include "common/opt.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/mem.h"
#include "base/num.h"
#include "common/complete.h"
#include "common/stage.h"

enum { OPT_HELP = 'h', OPT_VERSION = 1 << 20, HELP_COLUMN = 32 };

static const struct opt built_in[] = {
	{ OPT_HELP, "help", NULL, "print this text" },
	{ OPT_VERSION, "version", NULL, "print the version" },
	{ 0 },
};

static bool is_optional(const struct opt *opt)
{
	return opt->arg && opt->arg[0] == '[';
}

static struct option *add_to_getopt(const struct opt *opt, struct option *longs, struct buf *shorts)
{
	for (; opt->name; opt++) {
		int takes = is_optional(opt) ? optional_argument
			    : opt->arg	     ? required_argument
					     : no_argument;

		*longs++ = (struct option){ opt->name, takes, NULL, opt->id };
		if (opt->id < OPT_LONG_ONLY)
			buf_printf(shorts, "%c%.*s", opt->id, takes, "::");
	}
	return longs;
}

struct opt_parser opt_begin(const struct usage *usage, int argc, char **argv)
{
	struct opt_parser parser = { .usage = usage, .argc = argc, .argv = argv };
	size_t count = COUNT_OF(built_in);

	if (argc > 1 && strcmp(argv[1], "--complete") == 0)
		complete_answer(usage,
				(const struct opt *const[]){ usage->options, built_in, NULL },
				argv + 2);
	for (const struct opt *opt = usage->options; opt->name; opt++)
		count++;
	parser.longs = xcalloc(count, sizeof *parser.longs);
	buf_add_text(&parser.shorts, usage->runs_command ? "+:" : ":");
	add_to_getopt(built_in, add_to_getopt(usage->options, parser.longs, &parser.shorts),
		      &parser.shorts);
	optind = 0;
	return parser;
}

static void add_help(const struct opt *opt, struct buf *out)
{
	for (; opt->name; opt++) {
		size_t start = out->len;

		if (opt->id < OPT_LONG_ONLY && opt->help)
			buf_printf(out, "  -%c, --%s", opt->id, opt->name);
		else
			buf_printf(out, "      --%s", opt->name);
		if (is_optional(opt))
			buf_printf(out, "[=%s", opt->arg + 1);
		else if (opt->arg)
			buf_printf(out, " %s", opt->arg);
		size_t width = out->len - start;

		buf_add_repeated(out, ' ', width + 2 > HELP_COLUMN ? 2 : HELP_COLUMN - width);
		if (opt->help)
			buf_printf(out, "%s\n", opt->help);
		else
			buf_printf(out, "the same as --%s\n", opt[-1].name);
	}
}

static _Noreturn void print_help(const struct usage *usage)
{
	struct buf *out = &stage_output()->buf;

	buf_printf(out, "Usage: %s %s\n%s\n\n", stage_name(), usage->synopsis, usage->summary);
	add_help(usage->options, out);
	add_help(built_in, out);
	stage_exit(0);
}

static const struct option *find_long(const struct opt_parser *parser, int id)
{
	for (const struct option *option = parser->longs; option->name; option++)
		if (option->val == id)
			return option;
	return NULL;
}

static _Noreturn void refuse_unknown(const struct opt_parser *parser)
{
	const struct option *flag = find_long(parser, optopt);
	const char *elsewhere = parser->usage->elsewhere ?: "";

	if (flag)
		stage_usage("--%s takes no value", flag->name);
	if (optopt)
		stage_usage("unknown option -%c; see %s --help%s", optopt, stage_name(), elsewhere);
	stage_usage("unknown or ambiguous option %s; see %s --help%s", parser->argv[optind - 1],
		    stage_name(), elsewhere);
}

int opt_next(struct opt_parser *parser)
{
	int id = getopt_long(parser->argc, parser->argv, buf_text(&parser->shorts), parser->longs,
			     NULL);

	switch (id) {
	case -1:
		parser->operands = parser->argv + optind;
		free(parser->longs);
		parser->longs = NULL;
		buf_free(&parser->shorts);
		return 0;
	case OPT_HELP:
		print_help(parser->usage);
	case OPT_VERSION:
		buf_printf(&stage_output()->buf, "%s (pmupipe) " PMUPIPE_VERSION "\n",
			   stage_name());
		stage_exit(0);
	case ':':
		stage_usage("%s needs a value", parser->argv[optind - 1]);
	case '?':
		refuse_unknown(parser);
	default:
		parser->arg = optarg;
		parser->name = find_long(parser, id)->name;
		return id;
	}
}

void opt_refuse(const struct opt_parser *parser, const char *expected)
{
	stage_usage("--%s takes %s, not \"%s\"", parser->name, expected, parser->arg);
}

uint64_t opt_u64(const struct opt_parser *parser, uint64_t lowest, uint64_t highest)
{
	uint64_t value;

	if (num_parse_u64(str_of(parser->arg), &value) && value >= lowest && value <= highest)
		return value;
	if (highest >= INT64_MAX)
		opt_refuse(parser, xasprintf("a whole number of %" PRIu64 " or more", lowest));
	opt_refuse(parser,
		   xasprintf("a whole number from %" PRIu64 " to %" PRIu64, lowest, highest));
}

double opt_percent(const struct opt_parser *parser, double lowest, double highest)
{
	struct str number = str_of(parser->arg);
	double value;

	number.len -= str_ends(number, "%");
	if (num_parse_real(number, &value) && value >= lowest && value <= highest)
		return value;
	opt_refuse(parser, xasprintf("a number from %g to %g", lowest, highest));
}

uint64_t opt_duration_ns(const struct opt_parser *parser)
{
	uint64_t duration_ns;

	if (num_parse_duration(str_of(parser->arg), &duration_ns) && duration_ns)
		return duration_ns;
	opt_refuse(parser, "a time, such as 2.5 (seconds), 500ms or 5m");
}
