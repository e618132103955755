#include "fmt/options.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "common/display.h"
#include "common/stage.h"
#include "csv/cell.h"

enum {
	OPT_PERIOD = OPT_LONG_ONLY,
	OPT_NO_HEADER,
	OPT_NO_GUARD,
	OPT_JSON,
	OPT_FOLDED,
	OPT_FLAME,
	OPT_PPROF,
	OPT_REVERSE,
	OPT_FROM,
};

enum { USUAL_SCREEN_WIDTH = 80 };

const struct opt options_table[] = {
	{ 'H', "hierarchy", NULL, "nest the rows under the subtotals of their keys" },
	{ 'F', "fields", "LIST", "these columns, in this order; +LIST adds to the default" },
	{ 'n', "show-nr-samples", NULL, "add the number of samples; weigh stacks by it" },
	{ OPT_PERIOD, "show-total-period", NULL, "add the sum of the periods" },
	{ 'w', "column-widths", "LIST", "the widths of the first columns; 0 is no limit" },
	{ OPT_NO_HEADER, "no-header", NULL, "only the rows" },
	{ 'x', "field-separator", "SEP", "every column, separated by SEP and quoted as CSV" },
	{ OPT_NO_GUARD, "no-guard", NULL,
	  "with -x, put no ' before text that looks like a formula" },
	{ OPT_JSON, "json", NULL, "a JSON object for each record, one on each line" },
	{ OPT_FOLDED, "folded", NULL, "folded stacks, for flame graph tools" },
	{ OPT_FLAME, "flame", NULL, "a flame graph, as SVG" },
	{ OPT_REVERSE, "reverse", NULL, "start stacks at the sampled function" },
	{ OPT_PPROF, "pprof", NULL, "a profile for pprof" },
	{ OPT_FROM, "from", "csv|tsv", "read such a file, which starts with a row of names" },
	{ 0 },
};

static const struct usage usage = {
	"[OPTION]... [FILE]...",
	"Render a record stream as a table, CSV, JSON, folded stacks, a flame graph or pprof.\n"
	"Under the name fmt, it hands any other text to the system's fmt; see pmu-fmt(1).",
	options_table,
};

static const char *const format_names[] = { "a table",	"-x",	   "--json",
					    "--folded", "--flame", "--pprof" };

/* The formats in which an option means something. */
static unsigned formats_for(int id)
{
	const unsigned table = 1 << FORMAT_TABLE, separated = 1 << FORMAT_SEPARATED,
		       json = 1 << FORMAT_JSON, stacks = 1 << FORMAT_FOLDED | 1 << FORMAT_FLAME;

	switch (id) {
	case 'H':
	case 'w':
		return table;
	case OPT_NO_HEADER:
		return table | separated;
	case OPT_NO_GUARD:
		return separated;
	case OPT_PERIOD:
		return table | separated | json;
	case 'n':
		return table | separated | json | stacks;
	case OPT_REVERSE:
		return stacks;
	default:
		return ~0u;
	}
}

static void set_format(struct options *options, enum format format)
{
	if (options->format && options->format != format)
		stage_usage("choose one of %s and %s", format_names[options->format],
			    format_names[format]);
	options->format = format;
}

static void take_separator(struct options *options, const struct opt_parser *parser)
{
	struct err err;

	set_format(options, FORMAT_SEPARATED);
	options->separator.len = 0;
	if (!cell_parse_separator(parser->arg, &options->separator, &err))
		stage_usage("%s", err.text);
}

static void take(struct options *options, int id, const struct opt_parser *parser)
{
	switch (id) {
	case 'H':
		options->look.hierarchy = true;
		break;
	case 'F':
		if (!parser->arg[parser->arg[0] == '+'])
			opt_refuse(parser, "a list of columns, such as overhead,samples,sym");
		options->look.fields = parser->arg;
		break;
	case 'n':
		options->look.show_samples = true;
		break;
	case OPT_PERIOD:
		options->look.show_period = true;
		break;
	case 'w':
		display_take_widths(&options->look, parser);
		break;
	case OPT_NO_HEADER:
		options->look.no_header = true;
		break;
	case 'x':
		take_separator(options, parser);
		break;
	case OPT_NO_GUARD:
		options->no_guard = true;
		break;
	case OPT_REVERSE:
		options->reverse = true;
		break;
	case OPT_FROM:
		if (strcasecmp(parser->arg, "csv") != 0 && strcasecmp(parser->arg, "tsv") != 0)
			opt_refuse(parser, "csv or tsv");
		options->from_separator = strcasecmp(parser->arg, "tsv") ? "" : "\t";
		break;
	case OPT_JSON:
		set_format(options, FORMAT_JSON);
		break;
	case OPT_FOLDED:
		set_format(options, FORMAT_FOLDED);
		break;
	case OPT_FLAME:
		set_format(options, FORMAT_FLAME);
		break;
	case OPT_PPROF:
		set_format(options, FORMAT_PPROF);
		break;
	}
}

static void suit_terminal(struct options *options)
{
	struct winsize size = { 0 };

	if (!isatty(STDOUT_FILENO))
		return;
	if (options->format == FORMAT_PPROF || options->format == FORMAT_FLAME)
		stage_usage("%s is not for a terminal; add > FILE", format_names[options->format]);
	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	options->look.screen_width = size.ws_col ?: USUAL_SCREEN_WIDTH;
	options->look.colour = display_wants_colour();
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);
	const char *misfits[COUNT_OF(format_names)] = { 0 };

	for (int id; (id = opt_next(&parser));) {
		take(options, id, &parser);
		for (size_t format = 0; format < COUNT_OF(misfits); format++)
			if (!(formats_for(id) >> format & 1))
				misfits[format] = parser.name;
	}
	if (misfits[options->format])
		stage_usage("--%s does not go with %s", misfits[options->format],
			    format_names[options->format]);
	options->paths = parser.operands;
	suit_terminal(options);
}
