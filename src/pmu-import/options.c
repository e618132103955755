#include "pmu-import/options.h"

#include <sys/param.h>
#include <unistd.h>

#include "common/opt.h"
#include "common/stage.h"

enum { OPT_FROM = OPT_LONG_ONLY, OPT_MAX_STACK, OPT_STITCH_LBR };

static const struct opt table[] = {
	{ 'i', "input", "FILE", "the same as naming FILE" },
	{ OPT_FROM, "from", "FORMAT",
	  "perf (the default), script for perf script's text, or folded" },
	{ 'f', "force", NULL, "read a recording and JIT maps that belong to another user" },
	{ OPT_MAX_STACK, "max-stack", "N", "keep the N innermost frames; 0 drops stacks" },
	{ OPT_STITCH_LBR, "stitch-lbr", NULL, "lengthen LBR call stacks from earlier samples" },
	{ 0 },
};

static const struct usage usage = {
	"[OPTION]... [FILE]",
	"Write the samples of a perf recording as a record stream.\n"
	"  pmu-import perf.data | symbolize | histo | fmt",
	table,
};

static void set_path(struct options *options, const char *path)
{
	if (options->path)
		stage_usage("one file at a time; to join several: { pmu-import A; pmu-import B; }");
	options->path = path;
}

static void set_format(struct options *options, const struct opt_parser *parser)
{
	if (strcmp(parser->arg, "perf") == 0)
		options->import = import_perf_data;
	else if (strcmp(parser->arg, "script") == 0)
		options->import = import_script;
	else if (strcmp(parser->arg, "folded") == 0)
		options->import = import_folded;
	else
		opt_refuse(parser, "perf, script or folded");
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);

	*options = (struct options){ .import = import_perf_data, .max_frames = STREAM_MAX_FRAMES };
	for (int id; (id = opt_next(&parser));) {
		if (id == 'i')
			set_path(options, parser.arg);
		else if (id == 'f')
			options->force = true;
		else if (id == OPT_STITCH_LBR)
			options->stitch_lbr = true;
		else if (id == OPT_FROM)
			set_format(options, &parser);
		else
			options->max_frames = opt_u64(&parser, 0, STREAM_MAX_FRAMES);
	}
	for (char **operand = parser.operands; *operand; operand++)
		set_path(options, *operand);
	if (options->stitch_lbr && (options->import != import_perf_data || !options->max_frames))
		stage_usage("--stitch-lbr needs the stacks of a perf.data file");
	if (!options->path && isatty(STDIN_FILENO))
		stage_usage("name a recording, as in: pmu-import perf.data");
	options->path = options->path ?: "-";
	/* One place is kept for [truncated]. */
	options->max_frames = MIN(options->max_frames, STREAM_MAX_FRAMES - 1);
}
