#include "pmu-sample/how.h"

#include <sys/param.h>

#include "base/file.h"

enum { FLAT_SAMPLE_SIZE = 64, CHAIN_SIZE = 320, BRANCHES_SIZE = 800 };

uint64_t how_sample_size(const struct options *options)
{
	bool has_branches = options->branch_filter || options->stacks == STACKS_LBR;

	return FLAT_SAMPLE_SIZE + (options->stacks ? CHAIN_SIZE : 0) +
	       (has_branches ? BRANCHES_SIZE : 0) + options->stack_copy;
}

static bool is_every_hit_wanted(const struct event *event)
{
	return event->kind == EVENT_TRACEPOINT || event->kind == EVENT_BREAKPOINT ||
	       event->kind == EVENT_PROBE;
}

static struct perf_event_attr choose_rate(const struct options *options,
					  const struct sampled_event *sampled, uint64_t frequency)
{
	const struct perf_event_attr *own = &sampled->event->parts.items[0].attr;

	if (sampled->role == ROLE_LEAVING || sampled->role == ROLE_WAKING)
		return (struct perf_event_attr){ .sample_period = 1 };
	if (own->sample_period)
		return (struct perf_event_attr){ .freq = own->freq,
						 .sample_period = own->sample_period };
	if (options->period || (!options->frequency && is_every_hit_wanted(sampled->event)))
		return (struct perf_event_attr){ .sample_period = options->period ?: 1 };
	return (struct perf_event_attr){ .freq = 1, .sample_freq = frequency };
}

static void ask_for_stacks(struct perf_event_attr *how, const struct options *options)
{
	int64_t deepest =
		file_read_integer(PERF_MAX_STACK_DEPTH, "/proc/sys/kernel/perf_event_max_stack");

	how->sample_type |= PERF_SAMPLE_CALLCHAIN;
	/* One more than is kept shows whether there were more. */
	how->sample_max_stack = (uint16_t)MIN((size_t)deepest, options->max_frames + 1);
	how->exclude_callchain_user = options->stacks == STACKS_DWARF;
	if (options->stack_copy) {
		how->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
		how->sample_regs_user = unwind_register_mask(UNWIND_NATIVE);
		how->sample_stack_user = options->stack_copy;
	}
	if (options->stacks == STACKS_LBR) {
		how->sample_type |= PERF_SAMPLE_BRANCH_STACK;
		how->branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_CALL_STACK |
					  PERF_SAMPLE_BRANCH_NO_CYCLES |
					  PERF_SAMPLE_BRANCH_NO_FLAGS |
					  (options->stitch_lbr ? PERF_SAMPLE_BRANCH_HW_INDEX : 0);
	}
}

static void ask_for_fields(struct perf_event_attr *how, const struct options *options,
			   const struct event *event)
{
	/* Asked for a fixed period too, a software event samples every hit, whatever that period.
	 */
	how->sample_type |= (how->freq || how->sample_period == 1 ? PERF_SAMPLE_PERIOD : 0) |
			    (event->kind == EVENT_TRACEPOINT ? PERF_SAMPLE_RAW : 0) |
			    (event->parts.items[0].attr.sample_type & PERF_SAMPLE_READ) |
			    (options->branch_filter ? PERF_SAMPLE_BRANCH_STACK : 0) |
			    (options->data ? PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC : 0) |
			    (options->weight ? PERF_SAMPLE_WEIGHT : 0) |
			    (options->transaction ? PERF_SAMPLE_TRANSACTION : 0) |
			    (options->all_cgroups ? PERF_SAMPLE_CGROUP : 0);
	how->branch_sample_type = options->branch_filter;
	if (options->stacks)
		ask_for_stacks(how, options);
}

void how_plan(struct sampler *sampler, const struct options *options, uint64_t frequency)
{
	const struct events *events = &options->events.list;

	sampler->events.count = 0;
	for (size_t i = 0; i < events->count; i++) {
		struct event *event = &events->items[i];
		struct sampled_event sampled = { event,
						 .role = options->wall ? ROLE_RUNNING + (int)i
								       : ROLE_PLAIN,
						 .cgroup_fd = -1 };
		bool read_by_leader = event->leader != i &&
				      events->items[event->leader].parts.items[0].attr.sample_type &
					      PERF_SAMPLE_READ;

		if (!read_by_leader)
			sampled.how = choose_rate(options, &sampled, frequency);
		if (sampled.role == ROLE_WAKING)
			sampled.how.sample_type = PERF_SAMPLE_RAW;
		else if (!read_by_leader)
			ask_for_fields(&sampled.how, options, event);
		array_push(&sampler->events, sampled);
	}
}
