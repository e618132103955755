#include "pmu-import/options.h"

#include <sys/param.h>
#include <unistd.h>

#include "common/opt.h"
#include "common/stage.h"

enum { OPT_FROM = OPT_LONG_ONLY, OPT_MAX_STACK };

static const struct opt table[] = {
	{ 'i', "input", "FILE", "the same as naming FILE" },
	{ 'f', "force", NULL, "read a file that belongs to another user" },
	{ OPT_MAX_STACK, "max-stack", "N", "keep the N innermost frames; 0 drops stacks" },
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

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);

	*options = (struct options){ .import = import_perf_data, .max_frames = STREAM_MAX_FRAMES };
	for (int id; (id = opt_next(&parser));) {
		if (id == 'i')
			set_path(options, parser.arg);
		else if (id == 'f')
			options->force = true;
		else
			options->max_frames = opt_u64(&parser, 0, STREAM_MAX_FRAMES);
	}
	for (char **operand = parser.operands; *operand; operand++)
		set_path(options, *operand);
	if (!options->path && isatty(STDIN_FILENO))
		stage_usage("name a recording, as in: pmu-import perf.data");
	options->path = options->path ?: "-";
	/* One place is kept for [truncated]. */
	options->max_frames = MIN(options->max_frames, STREAM_MAX_FRAMES - 1);
}
