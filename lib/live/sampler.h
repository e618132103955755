/* Sampling events, opened on their targets and all writing into the same rings. */
#pragma once
#include "base/idmap.h"
#include "live/rings.h"
#include "proc/tasks.h"
#include "record/transcript.h"

/* What an event's samples mean. The last three together make one wall-clock profile. */
enum sampled_role {
	ROLE_PLAIN,
	ROLE_RUNNING,
	ROLE_LEAVING, /* a thread leaves its CPU; it also brings the switch records */
	ROLE_WAKING, /* someone wakes a thread; it is opened for the whole system */
};

struct sampled_event {
	struct event *event; /* borrowed */
	/* The sampling fields of its attrs; what to count comes from the event's parts. */
	struct perf_event_attr how;
	enum sampled_role role;
	int cgroup_fd; /* -1 for none */
	struct perf_event_attr attr; /* as it was opened */
	struct transcript_event stream;
	uint64_t samples; /* delivered */
	uint64_t dropped, lost; /* by our queue and by the kernel, and not yet written */
};

/* One descriptor. */
struct counter {
	int fd;
	struct sampled_event *sampled; /* NULL for one that tracks mappings, forks and names */
	bool of_task;
	uint64_t lost; /* when last read */
};

struct sampler_target {
	/* With neither, everything that runs on the CPUs. */
	const struct tasks *pids, *tids;
	const struct cpuset *cpus, *online;
	bool inherit;
	bool from_exec; /* pids holds a command that has not started */
};

/* Set events in a zeroed struct. */
struct sampler {
	ARRAY(struct sampled_event) events;

	struct rings rings;
	struct perf_event_attr tracker; /* the caller may ask for more records before attaching */
	bool counts_losses; /* the kernel tells each counter's losses */

	ARRAY(struct counter *) counters;
	struct idmap by_id;
	size_t first_alive; /* in counters */
	/* A thread born while we attached may have both its own counters and inherited ones. */
	bool may_overlap;
};

/* Why an event could not be opened. */
struct sampler_refusal {
	struct event *event; /* NULL if it was none of the user's */
	int code;
};

/* Learns what the kernel offers, and maps the rings; see rings_map. */
bool sampler_prepare(struct sampler *sampler, const struct cpuset *online,
		     const struct cpuset *sampled, size_t ring_size, struct err *err);
/* Running tasks are sampled from here on, a command from its exec, and CPUs from sampler_enable.
 * On failure nothing stays open, and the caller may change the events and try again. */
bool sampler_attach(struct sampler *sampler, const struct sampler_target *target,
		    struct sampler_refusal *refusal, struct err *err);
void sampler_enable(struct sampler *sampler);
void sampler_disable(struct sampler *sampler);
/* The attr that a part of an event is opened with, but for how it starts and is inherited. */
struct perf_event_attr sampler_attr(const struct sampler *sampler,
				    const struct sampled_event *sampled,
				    const struct event_part *part);

/* Whether every task that was attached to has ended, with all that it started. */
bool sampler_tasks_ended(struct sampler *sampler);
/* Adds to each event's lost what the kernel has dropped since the last call, and returns how many
 * other records it has dropped. */
uint64_t sampler_read_losses(struct sampler *sampler);
/* Whether the event was enabled, but the PMU never had room for it. */
bool sampler_never_ran(const struct sampler *sampler, const struct sampled_event *sampled);
