/* From what counters read to what happened, when they took turns on the PMU. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* As the kernel gives it, or the difference of two such. */
struct reading {
	uint64_t count, enabled_ns, running_ns;
};

/* A sum over CPUs, threads and PMUs. A zeroed tally is empty. */
struct tally {
	struct reading sum;
	double scaled; /* of the counters that ran */
	uint64_t unseen_ns; /* enabled time of those that never did */
};

void tally_add(struct tally *tally, struct reading reading);
/* Adds what one core type read of a task. The time that the task spent on other core types is no
 * gap in the count, so only the gap that is left by all of them together is scaled for. */
void tally_add_share(struct tally *tally, struct reading own, struct reading all_types);
/* Takes one more core type into all_types, which starts zeroed. */
void tally_pool(struct reading *all_types, struct reading own);

/* False if there was something to count and no counter ran. A task that slept has counted 0. */
bool tally_counted(const struct tally *tally);
bool tally_has_gaps(const struct tally *tally);
double tally_estimate(const struct tally *tally);
/* The percentage of the enabled time for which counters ran. */
double tally_coverage(const struct tally *tally);
