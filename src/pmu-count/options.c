#include "pmu-count/options.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/num.h"
#include "common/stage.h"
#include "csv/cell.h"

enum {
	OPT_PER_CORE = OPT_LONG_ONLY,
	OPT_PER_DIE,
	OPT_PER_SOCKET,
	OPT_PER_NODE,
	OPT_PER_THREAD,
	OPT_SPLIT,
	OPT_INTERVAL_COUNT,
	OPT_TIMEOUT,
	OPT_PRE,
	OPT_POST,
	OPT_SCALE,
	OPT_NO_SCALE,
	OPT_REPORT,
	OPT_RECORDS,
	OPT_WIDE,
	OPT_HEADER,
	OPT_NO_GUARD,
	OPT_LOG_FD,
	OPT_APPEND,
	OPT_NO_BIG_NUM,
};

static const struct opt table[] = {
	TARGET_OPTIONS,
	{ 'G', "cgroup", "LIST", "only in these cgroups: one for each event, or one for all" },
	EVENT_OPTIONS,
	{ 'd', "detailed", NULL, "add cache events; up to three times" },
	{ 'n', "null", NULL, "no events, only times" },
	{ 'A', "no-aggr", NULL, "a row for each CPU" },
	{ OPT_PER_CORE, "per-core", NULL, "a row for each core" },
	{ OPT_PER_DIE, "per-die", NULL, "a row for each die" },
	{ OPT_PER_SOCKET, "per-socket", NULL, "a row for each socket" },
	{ OPT_PER_SOCKET, "aggr-socket" },
	{ OPT_PER_NODE, "per-node", NULL, "a row for each NUMA node" },
	{ OPT_PER_THREAD, "per-thread", NULL, "a row for each thread" },
	{ OPT_SPLIT, "no-merge", NULL, "a row for each core type or uncore box" },
	{ OPT_SPLIT, "split" },
	{ 'I', "interval-print", "MS", "print what was counted in each interval" },
	{ OPT_INTERVAL_COUNT, "interval-count", "N", "stop after N intervals" },
	{ OPT_TIMEOUT, "timeout", "MS", "stop after this time" },
	{ 'D', "delay", "MS", "wait before counting" },
	{ 'r', "repeat", "N", "the mean and spread of N runs; 0: each run, until Ctrl-C" },
	{ OPT_PRE, "pre", "COMMAND", "a shell command to run before each run" },
	{ OPT_POST, "post", "COMMAND", "a shell command to run after each run" },
	{ 'S', "sync", NULL, "write dirty pages to disk before each run" },
	{ OPT_SCALE, "scale", NULL, "scale multiplexed counts up (the default)" },
	{ OPT_NO_SCALE, "no-scale", NULL, "leave them as counted" },
	{ OPT_REPORT, "report", NULL, "write the report for people" },
	{ OPT_RECORDS, "records", NULL, "write the counts stream" },
	{ 'x', "field-separator", "SEP", "write CSV, with the fields of perf stat" },
	{ OPT_HEADER, "header", NULL, "with -x: start with the names of the fields" },
	{ 'j', "json", NULL, "write JSON Lines" },
	{ 'j', "json-output" },
	{ OPT_WIDE, "wide", NULL, "write a row for each interval, a column for each series" },
	{ OPT_NO_GUARD, "no-guard", NULL,
	  "in CSV, put no ' before text that looks like a formula" },
	{ 'B', "big-num", NULL, "in the report, group digits by locale (the default)" },
	{ OPT_NO_BIG_NUM, "no-big-num", NULL, "do not" },
	{ 'o', "output", "FILE", "write to FILE" },
	{ OPT_LOG_FD, "log-fd", "N", "write to descriptor N" },
	{ OPT_APPEND, "append", NULL, "add to the output, after a line with the date" },
	{ 'v', "verbose", NULL, "show how each event is opened" },
	{ 0 },
};

static const struct usage usage = {
	"[OPTION...] [[--] COMMAND [ARG...]]",
	"Count events of a command, of running tasks or of CPUs.",
	table,
	.runs_command = true,
};

static const char default_events[] =
	"task-clock,context-switches,cpu-migrations,page-faults,cycles,stalled-cycles-frontend,"
	"stalled-cycles-backend,instructions,branches,branch-misses";
static const char time_events[] = "duration_time,user_time,system_time";
static const char *const detail_events[] = {
	"L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
	"L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
	"L1-dcache-prefetches,L1-dcache-prefetch-misses",
};

/* The options that decide what is written where. */
struct wishes {
	bool report, records, csv, json, wide, to_file, to_fd, to_stdout, big_num;
	const char *aggregation; /* the option's name */
};

static void note_wish(struct wishes *wishes, int id, const char *arg)
{
	wishes->report |= id == OPT_REPORT;
	wishes->records |= id == OPT_RECORDS;
	wishes->csv |= id == 'x';
	wishes->json |= id == 'j';
	wishes->wide |= id == OPT_WIDE;
	if (id == 'o') {
		wishes->to_stdout = strcmp(arg, "-") == 0;
		wishes->to_file = !wishes->to_stdout;
	}
	wishes->to_fd |= id == OPT_LOG_FD;
	wishes->big_num = id == 'B' || (wishes->big_num && id != OPT_NO_BIG_NUM);
}

static enum format_id choose_format(const struct wishes *wishes, bool has_command, int fd)
{
	if (wishes->wide)
		return FORMAT_WIDE;
	if (wishes->csv)
		return FORMAT_CSV;
	if (wishes->json)
		return FORMAT_JSON;
	if (wishes->records)
		return FORMAT_RECORDS;
	if (wishes->report || has_command || (!wishes->to_file && isatty(fd)))
		return FORMAT_REPORT;
	return FORMAT_RECORDS;
}

static void route_errors(const struct wishes *wishes, bool has_command)
{
	if (!wishes->to_file && !wishes->to_fd &&
	    choose_format(wishes, has_command, STDOUT_FILENO) == FORMAT_RECORDS)
		stage_writes_records(STREAM_COUNTS);
	else
		stage_writes_text();
}

/* A pass of its own, because a mistake must reach a pipeline as #error, and must not reach the
 * file that a command's output or CSV goes to. */
static struct wishes read_wishes(int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);
	struct wishes wishes = { 0 };
	bool has_dashes = false;

	for (int i = 1; i < argc; i++)
		has_dashes |= strcmp(argv[i], "--") == 0;
	route_errors(&wishes, has_dashes);
	for (int id; (id = opt_next(&parser));) {
		note_wish(&wishes, id, parser.arg);
		route_errors(&wishes, has_dashes);
	}
	route_errors(&wishes, parser.operands[0]);
	return wishes;
}

/* Milliseconds, as perf has it, unless the value has a unit. */
static uint64_t read_time_ns(const struct opt_parser *parser, uint64_t least_ns)
{
	struct str text = str_of(parser->arg);
	uint64_t time_ns = 0;
	bool bare = num_parse_seconds(text, &time_ns);

	if (bare)
		time_ns /= NS_PER_SECOND / NS_PER_MS;
	if ((!bare && !num_parse_duration(text, &time_ns)) || time_ns < least_ns ||
	    time_ns > INT64_MAX / 4)
		opt_refuse(parser, least_ns ? "1 or more milliseconds, or a time such as 2s"
					    : "milliseconds, or a time such as 2s");
	return time_ns;
}

static bool take_aggregation(struct options *options, struct wishes *wishes, int id,
			     const struct opt_parser *parser)
{
	static const int ids[] = {
		[PER_CPU] = 'A',	   [PER_CORE] = OPT_PER_CORE,
		[PER_DIE] = OPT_PER_DIE,   [PER_SOCKET] = OPT_PER_SOCKET,
		[PER_NODE] = OPT_PER_NODE, [PER_THREAD] = OPT_PER_THREAD,
	};

	for (enum aggregation each = PER_CPU; each <= PER_THREAD; each++) {
		if (ids[each] != id)
			continue;
		if (wishes->aggregation && options->aggregation != each)
			stage_usage("--%s cannot be combined with --%s", parser->name,
				    wishes->aggregation);
		options->aggregation = each;
		wishes->aggregation = parser->name;
		return true;
	}
	return false;
}

static bool take_run_option(struct options *options, int id, const struct opt_parser *parser)
{
	switch (id) {
	case 'G':
		for (struct str rest = str_of(parser->arg), name; str_split(&rest, ',', &name);)
			array_push(&options->cgroups, str_dup(name));
		return true;
	case 'd':
		if (++options->detail > (int)COUNT_OF(detail_events))
			stage_usage("-d can be given up to three times");
		return true;
	case 'n':
		return options->no_events = true;
	case 'I':
		options->interval_ns = read_time_ns(parser, NS_PER_MS);
		return true;
	case OPT_INTERVAL_COUNT:
		options->interval_count = opt_u64(parser, 1, INT64_MAX);
		return true;
	case OPT_TIMEOUT:
		options->timeout_ns = read_time_ns(parser, NS_PER_MS);
		return true;
	case 'D':
		options->delay_ns = read_time_ns(parser, 0);
		return true;
	case 'r':
		options->runs = opt_u64(parser, 0, INT64_MAX);
		return true;
	case OPT_PRE:
		options->pre = optarg;
		return true;
	case OPT_POST:
		options->post = optarg;
		return true;
	case 'S':
		return options->sync = true;
	default:
		return false;
	}
}

static void take_output_option(struct options *options, int id, const struct opt_parser *parser)
{
	struct err err;

	options->split |= id == OPT_SPLIT;
	options->header |= id == OPT_HEADER;
	options->no_guard |= id == OPT_NO_GUARD;
	options->append |= id == OPT_APPEND;
	options->verbose |= id == 'v';
	if (id == OPT_SCALE || id == OPT_NO_SCALE)
		options->no_scale = id == OPT_NO_SCALE;
	if (id == 'B' || id == OPT_NO_BIG_NUM)
		options->no_big_num = id == OPT_NO_BIG_NUM;
	if (id == 'o')
		options->output_path = strcmp(parser->arg, "-") == 0 ? NULL : parser->arg;
	if (id == OPT_LOG_FD)
		options->output_fd = (int)opt_u64(parser, 0, INT32_MAX);
	if (id == 'x') {
		options->separator.len = 0;
		if (!cell_parse_separator(parser->arg, &options->separator, &err))
			stage_usage("-x: %s", err.text);
	}
}

static void settle_output(struct options *options, const struct wishes *wishes)
{
	bool has_command = options->target.command;

	if (wishes->report + wishes->records + wishes->json + (wishes->csv || wishes->wide) > 1)
		stage_usage("choose one of --report, --records, -j, and -x or --wide");
	if ((wishes->to_file || wishes->to_stdout) && wishes->to_fd)
		stage_usage("-o cannot be combined with --log-fd");
	int access = fcntl(options->output_fd, F_GETFL);

	if (wishes->to_fd && (access < 0 || (access & O_ACCMODE) == O_RDONLY))
		stage_usage("--log-fd: descriptor %d is not open for writing", options->output_fd);
	options->format = choose_format(wishes, has_command, options->output_fd);
	if (options->format == FORMAT_REPORT && has_command && !wishes->to_fd && !wishes->to_stdout)
		options->output_fd = STDERR_FILENO;
	if (wishes->big_num && (wishes->csv || wishes->json || wishes->wide || wishes->records))
		stage_usage(
			"-B is for the report; it cannot be combined with -x, -j, --wide or --records");
	if ((options->header || options->no_guard) && !wishes->csv && !wishes->wide)
		stage_usage("--%s needs -x", options->header ? "header" : "no-guard");
	if (!options->separator.len)
		buf_add_char(&options->separator, '\t');
}

static void settle_target(struct options *options, const struct wishes *wishes, char **operands)
{
	struct target *target = &options->target;
	bool has_tasks = target->pids.count || target->tids.count;

	if (target->cpus_given && has_tasks)
		stage_usage(
			"-C counts everything on those CPUs; it cannot be combined with -p or -t");
	target->all_cpus |= target->cpus_given;
	target_settle(target, operands);
	if (options->aggregation == PER_THREAD) {
		if (target->kind == TARGET_COMMAND || target->cpus_given || options->cgroups.count)
			stage_usage("--per-thread needs -p, -t or -a, without -C or -G");
	} else if (wishes->aggregation && target->kind != TARGET_CPUS) {
		stage_usage("--%s needs CPUs as the target: use -a or -C", wishes->aggregation);
	}
	if (options->cgroups.count && target->kind != TARGET_CPUS)
		stage_usage("-G needs CPUs as the target: use -a or -C");
}

static void settle_timing(const struct options *options)
{
	if (options->interval_count && !options->interval_ns)
		stage_usage("--interval-count needs -I");
	if (options->runs != 1 && !options->target.command)
		stage_usage("-r needs a command to repeat");
	if (options->runs != 1 && options->interval_ns)
		stage_usage("-r cannot be combined with -I");
}

static void settle_events(struct options *options)
{
	struct event_choice *events = &options->events;

	options->named_events = events->list.count;
	if (options->no_events && (events->list.count || options->detail || events->one_group ||
				   options->cgroups.count || options->aggregation))
		stage_usage("-n counts no events; it cannot be combined with options about them");
	/* The report has the times anyway. */
	if (options->no_events && (options->format != FORMAT_REPORT || options->interval_ns))
		events_add(events, time_events);
	if (!options->no_events && !events->list.count)
		events_add(events, default_events);
	for (size_t level = 0; level < COUNT_OF(detail_events); level++)
		if ((int)level < options->detail)
			events_add(events, detail_events[level]);
	events_settle(events, NULL, false);
}

static void settle_cgroups(struct options *options)
{
	const struct events *events = &options->events.list;
	size_t given = options->cgroups.count;

	if (given > 1 && given != events->count)
		stage_usage("-G has %zu entries for %zu events; give one for each, or one for all",
			    given, events->count);
	for (size_t i = 0; given && i < events->count; i++) {
		const struct event *event = &events->items[i];
		bool can_have = event->parts.count && event->parts.items[0].reach != PART_UNCORE;

		if (i == options->cgroups.count) {
			char *first = options->cgroups.items[0];

			array_push(&options->cgroups, first);
		}
		if (options_cgroup(options, i) && !can_have)
			stage_usage("-G: %s cannot be counted for a cgroup; give it an empty entry",
				    event->name);
		if (strcmp(options->cgroups.items[i], options->cgroups.items[event->leader]) != 0)
			stage_usage("-G: the events of a group must have the same cgroup");
	}
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct wishes wishes = read_wishes(argc, argv);
	struct opt_parser parser = opt_begin(&usage, argc, argv);

	*options = (struct options){ .argv = argv, .runs = 1, .output_fd = STDOUT_FILENO };
	for (int id; (id = opt_next(&parser));)
		if (!target_take_option(&options->target, id, &parser) &&
		    !events_take_option(&options->events, id, &parser) &&
		    !take_aggregation(options, &wishes, id, &parser) &&
		    !take_run_option(options, id, &parser))
			take_output_option(options, id, &parser);
	settle_target(options, &wishes, parser.operands);
	settle_output(options, &wishes);
	settle_timing(options);
	settle_events(options);
	settle_cgroups(options);
}

const char *options_cgroup(const struct options *options, size_t event)
{
	return options->cgroups.count && *options->cgroups.items[event]
		       ? options->cgroups.items[event]
		       : NULL;
}
