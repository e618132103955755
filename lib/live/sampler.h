/* Sampling events, opened on their targets and all writing into one ring for each CPU. */
#pragma once
#include "base/idmap.h"
#include "event/open.h"
#include "live/ring.h"
#include "proc/tasks.h"
#include "record/transcript.h"

struct sampled_event {
	struct event *event; /* borrowed */
	/* The sampling fields of its attrs; what to count comes from the event's parts. */
	struct perf_event_attr how;
	struct transcript_event stream;
	uint64_t samples; /* delivered */
	uint64_t dropped, lost; /* by our queue and by the kernel, and not yet written */
};

/* One descriptor. */
struct counter {
	int fd;
	struct sampled_event *sampled; /* NULL for one that tracks mappings, forks and names */
	uint64_t lost; /* when last read */
};

struct sampler_target {
	/* With neither, everything that runs on the CPUs. */
	const struct tasks *pids, *tids;
	const struct cpuset *cpus;
	bool inherit;
	bool from_exec; /* pids holds a command that has not started */
};

/* Set events in a zeroed struct. */
struct sampler {
	ARRAY(struct sampled_event) events;

	ARRAY(struct ring) rings;
	ARRAY(int) ring_fds, ring_cpus;
	size_t ring_size;
	struct perf_event_attr tracker;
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

/* Rings for all online CPUs, of size bytes where there is sampling, halved for as long as locked
 * memory runs short. */
bool sampler_map_rings(struct sampler *sampler, const struct cpuset *online,
		       const struct cpuset *sampled, size_t size, struct err *err);
/* Running tasks are sampled from here on, a command from its exec, and CPUs from sampler_enable.
 * On failure nothing stays open, and the caller may change the events and try again. */
bool sampler_attach(struct sampler *sampler, const struct sampler_target *target,
		    struct sampler_refusal *refusal, struct err *err);
void sampler_enable(struct sampler *sampler);
void sampler_disable(struct sampler *sampler);
/* The whole attr that a part of an event is opened with. */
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

/* For attach.c: fields that every attr of ours has, so that all records have one layout. */
void sampler_set_common(const struct sampler *sampler, struct perf_event_attr *attr);
/* Stands in for the dummy event in event_open and event_explain. */
const struct event *sampler_dummy_event(void);
