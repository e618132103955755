/* The CPUs or threads that a target comes down to, and the scope that each is summed into. */
#pragma once
#include "pmu-count/table.h"

struct site {
	pid_t tid; /* -1 for a CPU */
	int cpu; /* -1 for a thread */
	bool uncore_only; /* a CPU that is there for the events that no thread can have */
	size_t scope;
};

struct sites {
	ARRAY(struct site);
};

/* Replaces the contents of sites. command is the process of the target's command. */
void sites_list(struct sites *sites, const struct options *options, pid_t command);
/* How many of the target's threads are not among the sites. */
size_t sites_count_newcomers(const struct sites *sites, const struct options *options);
/* Sets each site's scope. Until the table is laid out, that adds the scopes to it; after that, a
 * site with no scope gets SIZE_MAX. */
void sites_assign_scopes(struct sites *sites, const struct options *options, struct table *table);
/* True for -1, which is any CPU. */
bool sites_cpu_is_online(int cpu);
