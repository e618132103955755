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
			struct perf_event_attr attr, struct event_site site)
{
	const struct event *event = sampled ? sampled->event : rings_dummy_event();
	const struct rings *rings = &job->sampler->rings;
	int ring_fd = (sampled ? rings->sample_fd : rings->tracking_fd)[site.cpu];
	bool of_task = site.pid != -1 && !site.cgroup;
	uint64_t id;

	if (site.group_fd < 0) {
		attr.enable_on_exec = of_task && job->target->from_exec;
		attr.disabled = attr.enable_on_exec || (sampled && !of_task);
	}
	/* Even with -i, a library that a new thread loads must be known. */
	attr.inherit = of_task && (!sampled || job->target->inherit);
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

	*counter = (struct counter){ fd, sampled, of_task };
	if (sampled)
		sampled->attr = attr;
	array_push(&job->sampler->counters, counter);
	idmap_put(&job->sampler->by_id, id, counter);
	return fd;
}

/* One part of the group that starts at leader. */
static bool open_group(struct attachment *job, size_t leader, size_t part, struct event_site site)
{
	struct sampler *sampler = job->sampler;

	if (sampler->events.items[leader].cgroup_fd >= 0) {
		site.pid = sampler->events.items[leader].cgroup_fd;
		site.cgroup = true;
	}
	for (size_t i = leader;
	     i < sampler->events.count && sampler->events.items[i].event->leader == leader; i++) {
		struct sampled_event *sampled = &sampler->events.items[i];
		int fd = open_counter(
			job, sampled,
			sampler_attr(sampler, sampled, &sampled->event->parts.items[part]), site);

		if (fd < 0)
			return false;
		if (i == leader)
			site.group_fd = fd;
	}
	return true;
}

/* Either the events that watch wakings, or all the others. */
static bool open_events(struct attachment *job, pid_t tid, bool wakings)
{
	for (size_t i = 0; i < job->sampler->events.count; i++) {
		const struct sampled_event *sampled = &job->sampler->events.items[i];
		const struct event *event = sampled->event;

		if (event->leader != i || (sampled->role == ROLE_WAKING) != wakings)
			continue;
		cpuset_each(cpu, job->target->cpus)
			for (size_t part = 0; part < event->parts.count; part++)
				if (event_part_covers(&event->parts.items[part], cpu) &&
				    !open_group(job, i, part, (struct event_site){ tid, cpu, -1 }))
					return false;
	}
	return true;
}

/* On every CPU, whichever are sampled: the library that is hit may have been loaded elsewhere. */
static bool open_trackers(struct attachment *job, pid_t tid)
{
	cpuset_each(cpu, job->target->online)
		if (open_counter(job, NULL, job->sampler->tracker,
				 (struct event_site){ tid, cpu, -1 }) < 0)
			return false;
	return true;
}

static bool open_thread(struct attachment *job, pid_t tid, bool sample)
{
	bool track = !idmap_put(&job->tracked, (uint32_t)tid, job);

	sample = sample && !idmap_put(&job->sampled, (uint32_t)tid, job);
	if ((!sample || open_events(job, tid, false)) && (!track || open_trackers(job, tid)))
		return true;
	job->vanished++;
	return job->refusal->code == ESRCH;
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
	bool attached = open_target(&job) && open_events(&job, -1, true) && check_coverage(&job);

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
