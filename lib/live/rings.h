/* All the rings of a run. Each CPU has one for samples, and a small one for mappings, forks and
 * names: a flood of samples cannot crowd those out, and they wake us at once, while the process
 * and its files are still there to be held. */
#pragma once
#include "event/open.h"
#include "live/ring.h"

struct rings {
	ARRAY(struct ring); /* the tracking ones first */
	size_t tracking_count;
	size_t sample_size; /* of each of the others */
	int tracking_fd[CPUSET_LIMIT], sample_fd[CPUSET_LIMIT]; /* by CPU */
};

/* Maps tracking rings for the online CPUs and rings of size bytes for the sampled ones, all halved
 * (but not below smallest) for as long as locked memory runs short. owner is the dummy event that
 * they belong to, so that they outlive every target. */
bool rings_map(struct rings *rings, const struct perf_event_attr *owner,
	       const struct cpuset *online, const struct cpuset *sampled, size_t size,
	       size_t smallest, struct err *err);

/* Opens a dummy event for the CPU, or else for ourselves on it. -1 leaves the cause in errno. */
int rings_open_owner(struct perf_event_attr *attr, int cpu);
/* Stands in for a dummy event in event_open and event_explain. */
const struct event *rings_dummy_event(void);
