/* Threads that empty the sample rings of a large machine into roomier copies in our own memory.
 * They take on the part of draining that grows with the CPUs: waking in time, and fetching what
 * other CPUs have written. The copies are merged as the kernel's rings would be. */
#pragma once
#include "live/rings.h"

struct pumps;

/* Puts a copy in the place of each sample ring. attr tells where a record has its time. */
struct pumps *pumps_start(struct rings *rings, size_t thread_count,
			  const struct perf_event_attr *attr, struct err *err);
/* Readable when much is waiting; pumps_reached undoes that. */
int pumps_fd(const struct pumps *pumps);
/* The time up to which every ring has been copied. */
uint64_t pumps_reached(struct pumps *pumps);
/* Ends the threads, after the events have been disabled, and copies what is left. False while the
 * copies must be drained to make room for more. */
bool pumps_finish(struct pumps *pumps);
