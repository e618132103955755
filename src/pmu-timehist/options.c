#include "pmu-timehist/options.h"

#include "common/lists.h"

enum { OPT_TIME = OPT_LONG_ONLY };

static const struct opt table[] = {
	{ 's', "summary", NULL, "totals for each thread, in place of the runs" },
	{ 'P', "pre-migrations", NULL, "add the delay before a move to another CPU" },
	{ 'p', "pid", "LIST", "only these processes" },
	{ 't', "tid", "LIST", "only these threads" },
	{ 'C', "cpu", "LIST", "only runs on these CPUs" },
	{ OPT_TIME, "time", "START,STOP", "only runs that end in this time, in seconds" },
	{ 0 },
};

static const struct usage usage = {
	"[OPTION]... [FILE]...",
	"Turn scheduler events into each thread's wait, delay and run times.\n"
	"  pmu-sample --sched -- COMMAND | pmu-timehist | fmt",
	table,
};

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);

	for (int id; (id = opt_next(&parser));) {
		if (id == 's')
			options->summary = true;
		else if (id == 'P')
			options->pre_migrations = true;
		else if (id == 'C')
			lists_add_cpus(&options->filter, &parser);
		else if (id == OPT_TIME)
			lists_add_times(&options->filter, &parser);
		else
			lists_add_ids(&options->filter, id == 'p' ? "pid" : "tid", &parser);
	}
	options->paths = parser.operands;
}
