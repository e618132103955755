#include "live/sampler.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"

enum {
	FORMAT_LOST = 1 << 4, /* Linux 6.0 */
	/* Wake-ups cost more than samples do, so they should be rare; but not late. */
	LARGEST_WATERMARK = 512 << 10,
	TRACKING_RING = 512 << 10,
};

struct reading {
	uint64_t count, enabled_ns, running_ns, lost;
};

const struct event *sampler_dummy_event(void)
{
	static char name[] = "the event that tracks mappings";
	static struct event_part part;
	static const struct event dummy = { .name = name,
					    .kind = EVENT_SOFTWARE,
					    .parts = { &part, 1 } };

	return &dummy;
}

void sampler_set_common(const struct sampler *sampler, struct perf_event_attr *attr)
{
	attr->sample_type |= PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
			     PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
	attr->read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING |
			    (sampler->counts_losses ? FORMAT_LOST : 0);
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
	attr.sample_regs_user = how->sample_regs_user;
	attr.sample_stack_user = how->sample_stack_user;
	attr.sample_max_stack = how->sample_max_stack;
	attr.exclude_callchain_user = how->exclude_callchain_user;
	/* A user who may not see the kernel is refused any call chain without this. */
	attr.exclude_callchain_kernel =
		attr.exclude_kernel && attr.sample_type & PERF_SAMPLE_CALLCHAIN;
	sampler_set_common(sampler, &attr);
	return attr;
}

static struct perf_event_attr dummy_attr(const struct sampler *sampler)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
					.config = PERF_COUNT_SW_DUMMY,
					.exclude_kernel = 1,
					.exclude_hv = 1 };

	sampler_set_common(sampler, &attr);
	return attr;
}

/* A ring belongs to an event of its own, which outlives every target. Where we may, that event is
 * CPU-wide, and so also hears of BPF programs that anyone loads. */
static int open_ring_owner(struct perf_event_attr attr, int cpu)
{
	attr.ksymbol = 1;
	int fd = event_open(sampler_dummy_event(), &attr, (struct event_site){ -1, cpu, -1 });

	return fd >= 0 ? fd
		       : event_open(sampler_dummy_event(), &attr,
				    (struct event_site){ 0, cpu, -1 });
}

static bool kernel_knows(const struct perf_event_attr *attr, int cpu)
{
	AUTO_CLOSE int fd = open_ring_owner(*attr, cpu);

	return fd >= 0 || errno != EINVAL;
}

static void choose_tracker(struct sampler *sampler, int cpu)
{
	struct perf_event_attr *tracker = &sampler->tracker;

	sampler->counts_losses = true;
	*tracker = dummy_attr(sampler);
	sampler->counts_losses = kernel_knows(tracker, cpu);
	*tracker = dummy_attr(sampler);
	tracker->build_id = 1; /* Linux 5.12 */
	tracker->build_id = sampler->counts_losses || kernel_knows(tracker, cpu);
	tracker->mmap = tracker->mmap2 = tracker->comm = tracker->comm_exec = tracker->task = 1;
}

static void unmap_rings(struct sampler *sampler)
{
	array_each(ring, &sampler->rings)
		ring_unmap(ring);
	array_each(fd, &sampler->ring_fds)
		file_close(fd);
	sampler->rings.count = sampler->ring_fds.count = sampler->ring_cpus.count = 0;
}

static bool map_ring(struct sampler *sampler, int cpu, size_t size, struct err *err)
{
	struct perf_event_attr attr = dummy_attr(sampler);
	struct ring ring;

	attr.watermark = 1;
	attr.wakeup_watermark = (uint32_t)MIN(size / 4, LARGEST_WATERMARK);
	int fd = open_ring_owner(attr, cpu);

	if (fd < 0) {
		event_explain(sampler_dummy_event(), &attr, (struct event_site){ 0, cpu, -1 },
			      errno, err);
		return false;
	}
	array_push(&sampler->ring_fds, fd);
	if (!ring_map(&ring, fd, size)) {
		if (errno != EPERM && errno != ENOMEM)
			return fail_errno(err, "cannot map a sample ring");
		return fail(
			err, ENOMEM,
			"there is not enough lockable memory for the sample rings; end other samplers, or raise \"ulimit -l\" or kernel.perf_event_mlock_kb");
	}
	array_push(&sampler->rings, ring);
	array_push(&sampler->ring_cpus, cpu);
	return true;
}

bool sampler_map_rings(struct sampler *sampler, const struct cpuset *online,
		       const struct cpuset *sampled, size_t size, struct err *err)
{
	size_t smallest = (size_t)getpagesize();

	/* A ring too small for one sample would lose them all. */
	array_each(event, &sampler->events)
		smallest = MAX(smallest, 2 * (size_t)event->how.sample_stack_user);
	choose_tracker(sampler, cpuset_next(online, -1));
	for (sampler->ring_size = size;; sampler->ring_size /= 2) {
		bool mapped = true;

		cpuset_each(cpu, online)
			mapped =
				mapped && map_ring(sampler, cpu,
						   cpuset_has(sampled, cpu)
							   ? sampler->ring_size
							   : MIN(sampler->ring_size, TRACKING_RING),
						   err);
		if (mapped)
			return true;
		unmap_rings(sampler);
		if (err->code != ENOMEM || sampler->ring_size / 2 < smallest)
			return false;
	}
}

static void control(struct sampler *sampler, unsigned long request)
{
	array_each(counter, &sampler->counters)
		if ((*counter)->sampled)
			ioctl((*counter)->fd, request, 0);
}

void sampler_enable(struct sampler *sampler)
{
	control(sampler, PERF_EVENT_IOC_ENABLE);
}

void sampler_disable(struct sampler *sampler)
{
	control(sampler, PERF_EVENT_IOC_DISABLE);
}

bool sampler_tasks_ended(struct sampler *sampler)
{
	for (; sampler->first_alive < sampler->counters.count; sampler->first_alive++) {
		const struct counter *counter = sampler->counters.items[sampler->first_alive];
		struct pollfd state = { .fd = counter->fd };

		if (counter->sampled && (poll(&state, 1, 0) <= 0 || !(state.revents & POLLHUP)))
			return false;
	}
	return true;
}

static struct reading read_counter(const struct counter *counter)
{
	struct reading reading = { .lost = counter->lost };

	file_read_some(counter->fd, &reading, sizeof reading);
	return reading;
}

uint64_t sampler_read_losses(struct sampler *sampler)
{
	uint64_t others = 0;

	array_each(each, &sampler->counters) {
		struct counter *counter = *each;
		uint64_t lost = read_counter(counter).lost;

		*(counter->sampled ? &counter->sampled->lost : &others) += lost - counter->lost;
		counter->lost = lost;
	}
	return others;
}

bool sampler_never_ran(const struct sampler *sampler, const struct sampled_event *sampled)
{
	struct reading sum = { 0 };

	array_each(counter, &sampler->counters) {
		if ((*counter)->sampled != sampled)
			continue;
		struct reading reading = read_counter(*counter);

		sum.enabled_ns += reading.enabled_ns;
		sum.running_ns += reading.running_ns;
	}
	return sum.enabled_ns && !sum.running_ns;
}
