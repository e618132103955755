/* Opening a sampler's events on each CPU and thread of its target. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/file.h"
#include "live/sampler.h"

/* A thread started by one that we had not yet reached is found only by listing again. Listing goes
 * on for longer while threads end under our hands, since their heirs would be missed. */
enum { USUAL_PASSES = 3, MOST_PASSES = 100 };

struct attachment {
	struct sampler *sampler;
	const struct sampler_target *target;
	struct idmap sampled, tracked; /* sets of tids */
	size_t vanished;
	struct sampler_refusal *refusal;
	struct err *err;
};

/* The descriptor, or -1 with err filled. */
static int open_counter(struct attachment *job, struct sampled_event *sampled,
			struct perf_event_attr attr, struct event_site site, int ring_fd)
{
	const struct event *event = sampled ? sampled->event : sampler_dummy_event();
	uint64_t id;

	if (job->target->from_exec && site.group_fd < 0)
		attr.disabled = attr.enable_on_exec = 1;
	int fd = event_open(event, &attr, site);

	if (fd < 0) {
		*job->refusal = (struct sampler_refusal){ sampled ? sampled->event : NULL, errno };
		event_explain(event, &attr, site, job->refusal->code, job->err);
		return -1;
	}
	if (ioctl(fd, PERF_EVENT_IOC_SET_OUTPUT, ring_fd) < 0 ||
	    ioctl(fd, PERF_EVENT_IOC_ID, &id) < 0) {
		*job->refusal = (struct sampler_refusal){ NULL, errno };
		fail_errno(job->err, "cannot connect %s to its ring", event->name);
		close(fd);
		return -1;
	}
	struct counter *counter = xmalloc(sizeof *counter);

	*counter = (struct counter){ fd, sampled };
	array_push(&job->sampler->counters, counter);
	idmap_put(&job->sampler->by_id, id, counter);
	return fd;
}

/* One part of the group that starts at leader. */
static bool open_group(struct attachment *job, size_t leader, size_t part, struct event_site site,
		       int ring_fd)
{
	struct sampler *sampler = job->sampler;

	for (size_t i = leader;
	     i < sampler->events.count && sampler->events.items[i].event->leader == leader; i++) {
		struct sampled_event *sampled = &sampler->events.items[i];
		struct perf_event_attr attr =
			sampler_attr(sampler, sampled, &sampled->event->parts.items[part]);

		attr.inherit = site.pid != -1 && job->target->inherit;
		attr.disabled = site.pid == -1 && i == leader;
		int fd = open_counter(job, sampled, attr, site, ring_fd);

		if (fd < 0)
			return false;
		if (i == leader)
			site.group_fd = fd;
	}
	return true;
}

static bool open_events(struct attachment *job, struct event_site site, int ring_fd)
{
	for (size_t i = 0; i < job->sampler->events.count; i++) {
		const struct event *event = job->sampler->events.items[i].event;

		for (size_t part = 0; event->leader == i && part < event->parts.count; part++)
			if (event_part_covers(&event->parts.items[part], site.cpu) &&
			    !open_group(job, i, part, site, ring_fd))
				return false;
	}
	return true;
}

/* Mappings are tracked on every CPU and in every new thread, whatever is sampled: the library that
 * a sample lands in may have been loaded elsewhere. */
static bool open_thread(struct attachment *job, pid_t tid, bool sample)
{
	struct sampler *sampler = job->sampler;
	struct perf_event_attr tracker = sampler->tracker;
	bool track = !idmap_put(&job->tracked, (uint32_t)tid, job);

	sample = sample && !idmap_put(&job->sampled, (uint32_t)tid, job);
	tracker.inherit = tid != -1;
	for (size_t i = 0; i < sampler->rings.count; i++) {
		struct event_site site = { tid, sampler->ring_cpus.items[i], -1 };
		int ring_fd = sampler->ring_fds.items[i];

		if ((sample && cpuset_has(job->target->cpus, site.cpu) &&
		     !open_events(job, site, ring_fd)) ||
		    (track && open_counter(job, NULL, tracker, site, ring_fd) < 0)) {
			job->vanished++;
			return job->refusal->code == ESRCH;
		}
	}
	return true;
}

static bool open_process(struct attachment *job, pid_t pid, bool sample)
{
	SCOPED(tasks_free) struct tasks threads = { 0 };

	for (int pass = 0; pass < MOST_PASSES; pass++) {
		size_t known = job->tracked.count, vanished = job->vanished;

		threads.count = 0;
		tasks_list_threads(&threads, pid);
		array_each(tid, &threads)
			if (!open_thread(job, *tid, sample))
				return false;
		job->sampler->may_overlap |= pass && job->tracked.count > known;
		if (job->tracked.count == known ||
		    (pass + 1 >= USUAL_PASSES && job->vanished == vanished))
			break;
	}
	return true;
}

static bool open_target(struct attachment *job)
{
	const struct sampler_target *target = job->target;

	if (!target->pids->count && !target->tids->count)
		return open_thread(job, -1, true);
	array_each(pid, target->pids)
		if (!open_process(job, *pid, true))
			return false;
	array_each(tid, target->tids)
		if (!open_thread(job, *tid, true) ||
		    !open_process(job, tasks_process_of(*tid), false))
			return false;
	return true;
}

static bool check_coverage(const struct attachment *job)
{
	array_each(sampled, &job->sampler->events) {
		bool opened = false;

		array_each(counter, &job->sampler->counters)
			opened |= (*counter)->sampled == sampled;
		if (opened)
			continue;
		*job->refusal = (struct sampler_refusal){ NULL, ESRCH };
		if (job->vanished || !job->tracked.count)
			return fail(job->err, ESRCH, "the target has already ended");
		return fail(job->err, ESRCH, "%s exists on none of these CPUs",
			    sampled->event->name);
	}
	return true;
}

bool sampler_attach(struct sampler *sampler, const struct sampler_target *target,
		    struct sampler_refusal *refusal, struct err *err)
{
	struct attachment job = { sampler, target, .refusal = refusal, .err = err };
	bool attached = open_target(&job) && check_coverage(&job);

	idmap_free(&job.sampled);
	idmap_free(&job.tracked);
	if (attached)
		return true;
	array_each(counter, &sampler->counters) {
		close((*counter)->fd);
		free(*counter);
	}
	array_free(&sampler->counters);
	idmap_free(&sampler->by_id);
	return false;
}
