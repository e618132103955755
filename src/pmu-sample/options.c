#include "pmu-sample/options.h"

#include <ctype.h>
#include <errno.h>
#include <pwd.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/num.h"
#include "common/stage.h"
#include "record/reach.h"

enum {
	OPT_CALL_GRAPH = OPT_LONG_ONLY,
	OPT_ALL_CGROUPS,
	OPT_DRAIN_THREADS,
	OPT_DURATION,
	OPT_FORCE,
	OPT_MAX_STACK,
	OPT_NAMESPACES,
	OPT_OVERWRITE,
	OPT_QUEUE,
	OPT_SCHED,
	OPT_SNAPSHOT_THREADS,
	OPT_SNAPSHOT_TIMEOUT,
	OPT_STITCH_LBR,
	OPT_TRANSACTION,
	OPT_WALL,
};

enum {
	/* Enough for all but a few in 10,000 stacks of an interpreter or a compiler. */
	DEFAULT_STACK_COPY = 48 << 10,
	LARGEST_STACK_COPY = 65528,
	LARGEST_RING = 1 << 30,
};

static const struct opt table[] = {
	TARGET_OPTIONS,
	{ 'u', "uid", "USER", "the running processes of this user" },
	{ 'G', "cgroup", "LIST", "only in this cgroup, or in one for each event" },
	EVENT_OPTIONS,
	{ OPT_SCHED, "sched", NULL, "the scheduler's events, system-wide, for pmu-timehist" },
	{ OPT_WALL, "wall", NULL, "time on and off the CPU, as the event wall-clock" },
	{ 'F', "freq", "HZ", "samples a second, or max (default 4000)" },
	{ 'c', "count", "N", "one sample for every N events" },
	{ 'g', "stacks", NULL, "record whole call stacks" },
	{ OPT_CALL_GRAPH, "call-graph", "METHOD",
	  "record stacks by one method: fp, dwarf[,BYTES] or lbr" },
	{ OPT_MAX_STACK, "max-stack", "N", "keep the N innermost frames" },
	{ OPT_STITCH_LBR, "stitch-lbr", NULL,
	  "lengthen lbr stacks from each thread's previous one" },
	{ 'b', "branch-any", NULL, "record the last branches taken" },
	{ 'j', "branch-filter", "LIST", "record only these branches, as in any_call,u" },
	{ 'd', "data", NULL, "record data addresses, and where they were served" },
	{ 'W', "weight", NULL, "record each sample's cost, such as a load's latency" },
	{ OPT_TRANSACTION, "transaction", NULL, "record the flags of memory transactions" },
	{ OPT_ALL_CGROUPS, "all-cgroups", NULL, "record each sample's cgroup" },
	{ OPT_NAMESPACES, "namespaces", NULL, "record each sample's cgroup namespace" },
	{ OPT_DURATION, "duration", "TIME", "stop after so many seconds" },
	{ 'o', "output", "FILE", "write to FILE instead of standard output" },
	{ OPT_OVERWRITE, "overwrite", NULL,
	  "keep only the latest samples; write them on SIGUSR2 and at the end" },
	{ 'm', "mmap-pages", "SIZE", "each CPU's ring: pages, or a size with B, K, M or G" },
	{ OPT_QUEUE, "queue", "SIZE",
	  "output to hold for a slow reader before samples are dropped" },
	{ 'r', "realtime", "PRIORITY", "drain the rings at this SCHED_FIFO priority" },
	{ OPT_DRAIN_THREADS, "drain-threads", "N",
	  "threads that drain the rings (default: one for 32 CPUs)" },
	{ OPT_SNAPSHOT_TIMEOUT, "proc-map-timeout", "MS",
	  "give up on one process's mappings after so long" },
	{ OPT_SNAPSHOT_THREADS, "num-thread-synthesize", "N",
	  "threads that read running processes from /proc" },
	{ OPT_FORCE, "force", NULL, "read JIT maps whoever owns them" },
	{ 'v', "verbose", NULL, "say what is asked of the kernel" },
	{ 0 },
};

static const struct usage sample_usage = {
	"[OPTION]... [--] [COMMAND [ARG]...]",
	"Sample events, and write their raw addresses as a record stream.\n"
	"  pmu-sample -- COMMAND | symbolize | histo | fmt",
	table,
	.runs_command = true,
};

/* A bare number counts in bare_unit. 0 for anything that is no size. */
static uint64_t parse_size(struct str text, uint64_t bare_unit)
{
	static const char suffixes[] = "BKMG";
	const char *suffix =
		text.len ? strchr(suffixes, toupper((unsigned char)text.ptr[text.len - 1])) : NULL;
	uint64_t unit = suffix ? UINT64_C(1) << 10 * (suffix - suffixes) : bare_unit, size;

	text.len -= suffix != NULL;
	return num_parse_u64(text, &size) && !__builtin_mul_overflow(size, unit, &size) ? size : 0;
}

static size_t parse_ring_size(const struct opt_parser *parser)
{
	size_t size = (size_t)getpagesize();
	uint64_t asked = parse_size(str_of(parser->arg), size);

	if (!asked || asked > LARGEST_RING)
		opt_refuse(parser, "a number of pages, or a size up to 1G such as 512K");
	while (size < asked)
		size *= 2;
	return size;
}

static void parse_call_graph(struct options *options, const struct opt_parser *parser)
{
	struct str size = str_of(parser->arg), method = { 0 };

	str_split(&size, ',', &method);
	uint64_t copy = size.ptr ? parse_size(size, 1) : DEFAULT_STACK_COPY;

	if (str_is(method, "fp") && !size.ptr)
		options->stacks = STACKS_FP;
	else if (str_is(method, "dwarf") && copy && copy <= LARGEST_STACK_COPY + 8)
		options->stacks = STACKS_DWARF;
	else if (str_is(method, "lbr") && !size.ptr)
		options->stacks = STACKS_LBR;
	else
		opt_refuse(parser, "fp, lbr, dwarf, or dwarf,BYTES with up to 64K bytes");
	options->stack_copy = (uint32_t)MIN(roundup(copy, 8), LARGEST_STACK_COPY);
}

static uint64_t parse_branch_filter(const struct opt_parser *parser)
{
	/* In the order of the PERF_SAMPLE_BRANCH_ bits. */
	static const char *const names[] = {
		"u",	    "k",	 "hv",	      "any",	  "any_call", "any_ret", "ind_call",
		"abort_tx", "in_tx",	 "no_tx",     "cond",	  "stack",    "ind_jmp", "call",
		"no_flags", "no_cycles", "save_type", "hw_index", "priv",
	};
	uint64_t filter = 0;

	for (struct str rest = str_of(parser->arg), item; str_split(&rest, ',', &item);) {
		size_t bit = 0;

		while (bit < COUNT_OF(names) && !str_is(str_trim(item), names[bit]))
			bit++;
		if (bit == COUNT_OF(names))
			opt_refuse(
				parser,
				"any, any_call, any_ret, call, ind_call, ind_jmp, cond, in_tx, no_tx, abort_tx, stack, no_flags, no_cycles, save_type, hw_index, priv, u, k or hv");
		filter |= UINT64_C(1) << bit;
	}
	return filter & ~(uint64_t)PERF_SAMPLE_BRANCH_PLM_ALL ? filter
							      : filter | PERF_SAMPLE_BRANCH_ANY;
}

static bool *flag_of(struct options *options, int id)
{
	const struct {
		int id;
		bool *flag;
	} flags[] = {
		{ OPT_SCHED, &options->sched },
		{ OPT_WALL, &options->wall },
		{ OPT_STITCH_LBR, &options->stitch_lbr },
		{ 'd', &options->data },
		{ 'W', &options->weight },
		{ OPT_TRANSACTION, &options->transaction },
		{ OPT_ALL_CGROUPS, &options->all_cgroups },
		{ OPT_NAMESPACES, &options->namespaces },
		{ OPT_OVERWRITE, &options->overwrite },
		{ OPT_FORCE, &options->force },
		{ 'v', &options->verbose },
	};

	for (size_t i = 0; i < COUNT_OF(flags); i++)
		if (flags[i].id == id)
			return flags[i].flag;
	return NULL;
}

/* What goes into the samples. */
static bool take_content_option(struct options *options, int id, const struct opt_parser *parser)
{
	switch (id) {
	case 'F':
		if (strcmp(parser->arg, "max") == 0)
			options->frequency = UINT64_MAX;
		else if (!num_parse_u64(str_of(parser->arg), &options->frequency) ||
			 !options->frequency)
			opt_refuse(parser, "a number of samples a second, or max");
		return true;
	case 'c':
		options->period = opt_u64(parser, 1, INT64_MAX);
		return true;
	case 'g':
		options->stacks = options->stacks ?: STACKS_DWARF_AND_FP;
		return true;
	case OPT_CALL_GRAPH:
		parse_call_graph(options, parser);
		return true;
	case OPT_MAX_STACK:
		options->max_frames = opt_u64(parser, 0, STREAM_MAX_FRAMES);
		return true;
	case 'b':
		options->branch_filter |= PERF_SAMPLE_BRANCH_ANY;
		return true;
	case 'j':
		options->branch_filter |= parse_branch_filter(parser);
		return true;
	default:
		return events_take_option(&options->events, id, parser);
	}
}

/* How the run goes. */
static bool take_run_option(struct options *options, int id, const struct opt_parser *parser)
{
	switch (id) {
	case 'u':
		options->user = parser->arg;
		return true;
	case 'G':
		options->cgroups = parser->arg;
		return true;
	case OPT_DURATION:
		options->duration_ns = opt_duration_ns(parser);
		return true;
	case 'o':
		options->output = strcmp(parser->arg, "-") == 0 ? NULL : parser->arg;
		return true;
	case 'm':
		options->ring_size = parse_ring_size(parser);
		return true;
	case OPT_QUEUE:
		options->queue_size = parse_size(str_of(parser->arg), 1);
		if (!options->queue_size)
			opt_refuse(parser, "a size, such as 256M");
		return true;
	case 'r':
		options->priority = (int)opt_u64(parser, 1, 99);
		return true;
	case OPT_DRAIN_THREADS:
		options->drain_threads = opt_u64(parser, 1, CPUSET_LIMIT);
		return true;
	case OPT_SNAPSHOT_THREADS:
		options->snapshot_threads = opt_u64(parser, 1, CPUSET_LIMIT);
		return true;
	case OPT_SNAPSHOT_TIMEOUT:
		options->snapshot_timeout_ns = opt_u64(parser, 1, UINT32_MAX) * NS_PER_MS;
		return true;
	default:
		return target_take_option(&options->target, id, parser);
	}
}

static void settle_stacks(struct options *options)
{
	if (options->max_frames != SIZE_MAX && !options->stacks)
		stage_usage("--max-stack needs -g or --call-graph");
	if (options->stitch_lbr && options->stacks != STACKS_LBR)
		stage_usage("--stitch-lbr needs --call-graph lbr");
	if (options->branch_filter && options->stacks == STACKS_LBR)
		stage_usage(
			"the hardware records either branches (-b, -j) or calls (--call-graph lbr)");
	if (options->branch_filter & PERF_SAMPLE_BRANCH_CALL_STACK && !options->stacks)
		options->stacks = STACKS_FP;
	if (!options->max_frames)
		options->stacks = STACKS_NONE;
	/* One place is kept for [truncated]. */
	options->max_frames = MIN(options->max_frames, STREAM_MAX_FRAMES - 1);
	if (options->stacks < STACKS_DWARF)
		options->stack_copy = 0;
	if (options->ring_size && options->ring_size < 2 * (size_t)options->stack_copy)
		stage_usage(
			"-m is too small for stack copies of %u bytes; give it twice that at least",
			options->stack_copy);
}

/* Leaves out our own process, and those that are closed to us: sshd's, say, or an agent's. */
static void add_processes_of(struct tasks *pids, const char *user)
{
	const struct passwd *account = getpwnam(user);
	uint64_t uid = account ? account->pw_uid : 0;
	SCOPED(tasks_free) struct tasks all = { 0 };
	struct task_facts facts;
	size_t closed = 0;

	if (!account && !num_parse_u64(str_of(user), &uid))
		stage_usage("-u: there is no user \"%s\"", user);
	tasks_list_processes(&all);
	array_each(pid, &all) {
		if (*pid == getpid() || !tasks_read_facts(*pid, &facts) || facts.uid != uid)
			continue;
		AUTO_CLOSE int root = reach_root(*pid);

		if (root < 0 && errno == EACCES)
			closed++;
		else
			array_push(pids, *pid);
	}
	if (!pids->count)
		stage_fail(STATUS_FAILURE, "-u: %s has no process that this user may watch", user);
	if (closed)
		stage_warn("-u: leaving out %zu processes that only root may watch", closed);
}

static void settle_target(struct options *options, char **operands)
{
	struct target *target = &options->target;
	bool has_tasks = target->pids.count || target->tids.count;

	if (options->user && (has_tasks || target->all_cpus))
		stage_usage("-u cannot be combined with -a, -p or -t");
	if (options->cgroups && (has_tasks || options->user))
		stage_usage("-G cannot be combined with -p, -t or -u");
	if (options->sched && (has_tasks || options->user))
		stage_usage(
			"--sched needs the whole system, since other tasks wake and replace yours; filter with pmu-timehist --pid");
	if (options->wall && (target->cpus_given || options->cgroups))
		stage_usage(
			"--wall cannot be combined with -C or -G: a thread that waits is on no CPU");
	target->all_cpus |= options->cgroups || options->sched;
	target_settle(target, operands);
	if (options->user) {
		add_processes_of(&target->pids, options->user);
		target->kind = TARGET_TASKS;
	}
}

static void settle_events(struct options *options)
{
	const struct events *events = &options->events.list;

	if (options->wall && (events->count || options->sched || options->events.one_group))
		stage_usage("--wall has an event of its own, and takes no other");
	if (options->wall && (options->branch_filter || options->stacks == STACKS_LBR ||
			      options->data || options->weight || options->transaction))
		stage_usage("--wall has no branches, data addresses or weights");
	/* In the order of enum sampled_role. */
	if (options->wall)
		events_add(&options->events, "cpu-clock,context-switches");
	if (options->sched)
		events_add(
			&options->events,
			"sched:sched_switch,sched:sched_waking,sched:sched_wakeup_new,sched:sched_migrate_task");
	options->default_event = !events->count;
	events_settle(&options->events, "cycles", true);
	array_each(event, events)
		for (const struct event *earlier = events->items; earlier < event; earlier++)
			if (strcmp(event->name, earlier->name) == 0)
				stage_usage("%s is named twice, and a report would add the two up",
					    event->name);
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&sample_usage, argc, argv);

	*options = (struct options){ .argv = argv,
				     .stack_copy = DEFAULT_STACK_COPY,
				     .max_frames = SIZE_MAX };
	for (int id; (id = opt_next(&parser));)
		if (!take_content_option(options, id, &parser) &&
		    !take_run_option(options, id, &parser))
			*flag_of(options, id) = true;
	if (options->output)
		stage_writes_text();
	if (options->frequency && options->period)
		stage_usage("-F and -c both set the rate; give one of them");
	settle_stacks(options);
	settle_target(options, parser.operands);
	settle_events(options);
}
