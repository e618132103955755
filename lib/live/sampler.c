#include "live/sampler.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"

enum { FORMAT_LOST = 1 << 4 }; /* Linux 6.0 */

struct counter_state {
	uint64_t enabled_ns, running_ns, lost;
};

/* Fields that every attr of ours has, so that all records start and end alike. */
static void set_common(const struct sampler *sampler, struct perf_event_attr *attr)
{
	attr->sample_type |= PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			     PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
	attr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
			    (sampler->counts_losses ? FORMAT_LOST : 0);
	if (attr->sample_type & PERF_SAMPLE_READ)
		attr->read_format |= PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	attr->sample_id_all = 1;
	attr->use_clockid = 1;
	attr->clockid = CLOCK_MONOTONIC;
}

struct perf_event_attr sampler_attr(const struct sampler *sampler,
				    const struct sampled_event *sampled,
				    const struct event_part *part)
{
	struct perf_event_attr attr = part->attr;
	const struct perf_event_attr *how = &sampled->how;

	attr.freq = how->freq;
	attr.sample_period = how->sample_period;
	attr.sample_type = how->sample_type;
	attr.branch_sample_type = how->branch_sample_type;
	attr.sample_regs_user = how->sample_regs_user;
	attr.sample_stack_user = how->sample_stack_user;
	attr.sample_max_stack = how->sample_max_stack;
	attr.exclude_callchain_user = how->exclude_callchain_user;
	/* A user who may not see the kernel is refused any call chain without this. */
	attr.exclude_callchain_kernel =
		attr.exclude_kernel && attr.sample_type & PERF_SAMPLE_CALLCHAIN;
	attr.context_switch = sampled->role == ROLE_LEAVING;
	set_common(sampler, &attr);
	return attr;
}

static struct perf_event_attr dummy_attr(const struct sampler *sampler)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.exclude_kernel = 1,
					.exclude_hv = 1 };

	set_common(sampler, &attr);
	return attr;
}

static bool kernel_knows(struct perf_event_attr attr, int cpu)
{
	AUTO_CLOSE int fd = rings_open_owner(&attr, cpu);

	return fd >= 0 || errno != EINVAL;
}

bool sampler_prepare(struct sampler *sampler, const struct cpuset *online,
		     const struct cpuset *sampled, size_t ring_size, struct err *err)
{
	struct perf_event_attr *tracker = &sampler->tracker;
	size_t smallest = (size_t)getpagesize();
	int cpu = cpuset_next(online, -1);

	sampler->counts_losses = true;
	sampler->counts_losses = kernel_knows(dummy_attr(sampler), cpu);
	struct perf_event_attr owner = *tracker = dummy_attr(sampler);

	tracker->build_id = 1; /* Linux 5.12 */
	tracker->build_id = sampler->counts_losses || kernel_knows(*tracker, cpu);
	tracker->mmap = tracker->mmap2 = tracker->comm = tracker->comm_exec = tracker->task = 1;
	/* A ring too small for one sample would lose them all. */
	array_each(event, &sampler->events)
		smallest = MAX(smallest, 2 * (size_t)event->how.sample_stack_user);
	return rings_map(&sampler->rings, &owner, online, sampled, ring_size, smallest, err);
}

void sampler_enable(struct sampler *sampler)
{
	array_each(counter, &sampler->counters)
		if ((*counter)->sampled && !(*counter)->of_task)
			ioctl((*counter)->fd, PERF_EVENT_IOC_ENABLE, 0);
}

void sampler_disable(struct sampler *sampler)
{
	array_each(counter, &sampler->counters)
		if ((*counter)->sampled)
			ioctl((*counter)->fd, PERF_EVENT_IOC_DISABLE, 0);
}

bool sampler_tasks_ended(struct sampler *sampler)
{
	for (; sampler->first_alive < sampler->counters.count; sampler->first_alive++) {
		const struct counter *counter = sampler->counters.items[sampler->first_alive];
		struct pollfd state = { .fd = counter->fd };

		if (counter->sampled && counter->of_task &&
		    (poll(&state, 1, 0) <= 0 || !(state.revents & POLLHUP)))
			return false;
	}
	return true;
}

static struct counter_state read_counter(const struct sampler *sampler,
					 const struct counter *counter)
{
	/* Alone: count, times, lost. As a group: members, times, then count, id and lost of each.
	 */
	enum { ENABLED = 1, RUNNING, LOST_ALONE, LOST_OF_LEADER = 5 };
	size_t count = 3 + 3 * sampler->events.count;
	AUTO_FREE uint64_t *words = xcalloc(count, sizeof *words);
	bool as_group = counter->sampled && counter->sampled->attr.read_format & PERF_FORMAT_GROUP;
	bool has_lost = file_read_some(counter->fd, words, count * sizeof *words) > 0 &&
			sampler->counts_losses;

	return (struct counter_state){ words[ENABLED], words[RUNNING],
				       has_lost ? words[as_group ? LOST_OF_LEADER : LOST_ALONE]
						: counter->lost };
}

uint64_t sampler_read_losses(struct sampler *sampler)
{
	uint64_t others = 0;

	array_each(each, &sampler->counters) {
		struct counter *counter = *each;
		uint64_t lost = read_counter(sampler, counter).lost;

		*(counter->sampled ? &counter->sampled->lost : &others) += lost - counter->lost;
		counter->lost = lost;
	}
	return others;
}

bool sampler_never_ran(const struct sampler *sampler, const struct sampled_event *sampled)
{
	struct counter_state sum = { 0 };

	array_each(counter, &sampler->counters) {
		if ((*counter)->sampled != sampled)
			continue;
		struct counter_state state = read_counter(sampler, *counter);

		sum.enabled_ns += state.enabled_ns;
		sum.running_ns += state.running_ns;
	}
	return sum.enabled_ns && !sum.running_ns;
}
