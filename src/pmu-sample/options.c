#include "pmu-sample/options.h"

#include <ctype.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/num.h"
#include "common/stage.h"

enum { OPT_CALL_GRAPH = OPT_LONG_ONLY, OPT_DURATION, OPT_MAX_STACK, OPT_QUEUE };

enum {
	/* Enough for all but a few in 10,000 stacks of an interpreter or a compiler. */
	DEFAULT_STACK_COPY = 32 << 10,
	LARGEST_STACK_COPY = 65528,
	LARGEST_RING = 1 << 30,
};

static const struct opt table[] = {
	TARGET_OPTIONS,
	EVENT_OPTIONS,
	{ 'F', "freq", "HZ", "samples a second, or max (default 4000)" },
	{ 'c', "count", "N", "one sample for every N events" },
	{ 'g', "stacks", NULL, "record whole call stacks" },
	{ OPT_CALL_GRAPH, "call-graph", "METHOD",
	  "record stacks by one method: fp or dwarf[,BYTES]" },
	{ OPT_MAX_STACK, "max-stack", "N", "keep the N innermost frames" },
	{ OPT_DURATION, "duration", "TIME", "stop after so many seconds" },
	{ 'o', "output", "FILE", "write to FILE instead of standard output" },
	{ 'm', "mmap-pages", "SIZE", "each CPU's ring: pages, or a size with B, K, M or G" },
	{ OPT_QUEUE, "queue", "SIZE",
	  "output to hold for a slow reader before samples are dropped" },
	{ 'v', "verbose", NULL, "say what is asked of the kernel" },
	{ 0 },
};

static const struct usage usage = {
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
	else
		opt_refuse(parser, "fp, dwarf, or dwarf,BYTES with up to 64K bytes");
	options->stack_copy = (uint32_t)MIN(roundup(copy, 8), LARGEST_STACK_COPY);
}

static void take_option(struct options *options, int id, const struct opt_parser *parser)
{
	switch (id) {
	case 'F':
		if (strcmp(parser->arg, "max") == 0)
			options->frequency = UINT64_MAX;
		else if (!num_parse_u64(str_of(parser->arg), &options->frequency) ||
			 !options->frequency)
			opt_refuse(parser, "a number of samples a second, or max");
		break;
	case 'c':
		options->period = opt_u64(parser, 1, INT64_MAX);
		break;
	case 'g':
		options->stacks = options->stacks ?: STACKS_BOTH;
		break;
	case OPT_CALL_GRAPH:
		parse_call_graph(options, parser);
		break;
	case OPT_MAX_STACK:
		options->max_frames = opt_u64(parser, 0, STREAM_MAX_FRAMES);
		break;
	case OPT_DURATION:
		options->duration_ns = opt_duration_ns(parser);
		break;
	case 'o':
		options->output = strcmp(parser->arg, "-") == 0 ? NULL : parser->arg;
		break;
	case 'm':
		options->ring_size = parse_ring_size(parser);
		break;
	case OPT_QUEUE:
		options->queue_size = parse_size(str_of(parser->arg), 1);
		if (!options->queue_size)
			opt_refuse(parser, "a size, such as 256M");
		break;
	case 'v':
		options->verbose = true;
		break;
	default:
		if (!target_take_option(&options->target, id, parser))
			events_take_option(&options->events, id, parser);
	}
}

static void check_names(const struct events *events)
{
	array_each(event, events)
		for (const struct event *earlier = events->items; earlier < event; earlier++)
			if (strcmp(event->name, earlier->name) == 0)
				stage_usage("%s is named twice, and a report would add the two up",
					    event->name);
}

void options_parse(struct options *options, int argc, char **argv)
{
	struct opt_parser parser = opt_begin(&usage, argc, argv);

	*options = (struct options){ .argv = argv,
				     .stack_copy = DEFAULT_STACK_COPY,
				     .max_frames = SIZE_MAX };
	for (int id; (id = opt_next(&parser));)
		take_option(options, id, &parser);
	if (options->output)
		stage_writes_text();
	if (options->frequency && options->period)
		stage_usage("-F and -c both set the rate; give one of them");
	if (options->max_frames != SIZE_MAX && !options->stacks)
		stage_usage("--max-stack needs -g or --call-graph");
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
	target_settle(&options->target, parser.operands);
	options->default_event = !options->events.list.count;
	events_settle(&options->events, "cycles", true);
	check_names(&options->events.list);
}
