#include "live/rings.h"

#include <sys/param.h>
#include <unistd.h>

#include "base/file.h"

enum {
	/* Wake-ups cost more than samples do, so they should be rare; but not late. */
	LARGEST_WATERMARK = 512 << 10,
	TRACKING_SIZE = 1 << 20,
};

const struct event *rings_dummy_event(void)
{
	static char name[] = "the event that tracks mappings";
	static struct event_part part;
	static const struct event dummy = { .name = name,
					    .kind = EVENT_SOFTWARE,
					    .parts = { &part, 1 } };

	return &dummy;
}

int rings_open_owner(struct perf_event_attr *attr, int cpu)
{
	int fd = event_open(rings_dummy_event(), attr, (struct event_site){ -1, cpu, -1 });

	return fd >= 0 ? fd
		       : event_open(rings_dummy_event(), attr, (struct event_site){ 0, cpu, -1 });
}

/* The owner's descriptor, or -1. */
static int add_ring(struct rings *rings, struct perf_event_attr attr, int cpu, size_t size,
		    struct err *err)
{
	int fd = rings_open_owner(&attr, cpu);
	struct ring ring;

	if (fd < 0) {
		event_explain(rings_dummy_event(), &attr, (struct event_site){ 0, cpu, -1 }, errno,
			      err);
	} else if (ring_map(&ring, fd, size)) {
		array_push(rings, ring);
	} else {
		if (errno == EPERM || errno == ENOMEM)
			fail(err, ENOMEM,
			     "there is not enough lockable memory for the sample rings; end other samplers, or raise \"ulimit -l\" or kernel.perf_event_mlock_kb");
		else
			fail_errno(err, "cannot map a sample ring");
		file_close(&fd);
	}
	return fd;
}

static bool add_rings(struct rings *rings, const struct perf_event_attr *attr,
		      const struct cpuset *cpus, size_t size, int fds[], struct err *err)
{
	cpuset_each(cpu, cpus) {
		fds[cpu] = add_ring(rings, *attr, cpu, size, err);
		if (fds[cpu] < 0)
			return false;
	}
	return true;
}

bool rings_map(struct rings *rings, const struct perf_event_attr *owner,
	       const struct cpuset *online, const struct cpuset *sampled, size_t size,
	       size_t smallest, struct err *err)
{
	struct perf_event_attr tracking = *owner, sampling = *owner;
	size_t tracking_size = TRACKING_SIZE;

	tracking.watermark = sampling.watermark = 1;
	tracking.wakeup_watermark = 1;
	/* Where the owner may be CPU-wide, it hears of the BPF programs that anyone loads. */
	tracking.ksymbol = 1;
	rings->tracking_count = (size_t)cpuset_count(online);
	for (rings->sample_size = size;;) {
		sampling.wakeup_watermark =
			(uint32_t)MIN(rings->sample_size / 4, LARGEST_WATERMARK);
		if (add_rings(rings, &tracking, online, tracking_size, rings->tracking_fd, err) &&
		    add_rings(rings, &sampling, sampled, rings->sample_size, rings->sample_fd, err))
			return true;
		array_each(ring, rings)
			ring_close(ring);
		rings->count = 0;
		if (err->code != ENOMEM)
			return false;
		if (tracking_size > MAX(rings->sample_size / 4, 2 * (size_t)getpagesize()))
			tracking_size /= 2;
		else if (rings->sample_size / 2 >= smallest)
			rings->sample_size /= 2;
		else
			return false;
	}
}
