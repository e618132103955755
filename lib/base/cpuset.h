/* Sets of CPU numbers, and the kernel's "0-3,8" spelling of them. A zeroed set is empty. */
#pragma once
#include "base/buf.h"

enum { CPUSET_LIMIT = 8192 }; /* the kernel's largest NR_CPUS */

struct cpuset {
	uint64_t words[CPUSET_LIMIT / 64];
};

#define cpuset_each(cpu, set) \
	for (int(cpu) = cpuset_next(set, -1); (cpu) >= 0; (cpu) = cpuset_next(set, cpu))

static inline void cpuset_add(struct cpuset *set, int cpu)
{
	set->words[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

static inline bool cpuset_has(const struct cpuset *set, int64_t cpu)
{
	return cpu >= 0 && cpu < CPUSET_LIMIT && set->words[cpu / 64] >> cpu % 64 & 1;
}

/* Adds the listed CPUs to the set. */
bool cpuset_parse(struct cpuset *set, struct str list, struct err *err);
void cpuset_format(const struct cpuset *set, struct buf *out);
/* The lowest member above after, or -1. */
int cpuset_next(const struct cpuset *set, int after);
int cpuset_count(const struct cpuset *set);
