/* The CPUs that are online, and where each one sits. sysfs is "/sys" outside tests. */
#pragma once
#include "base/array.h"
#include "base/cpuset.h"

/* What the kernel does not tell is 0. core repeats from socket to socket. */
struct cpu_place {
	int cpu, socket, die, core, node;
};

struct topology {
	ARRAY(struct cpu_place);
};

bool topology_online(const char *sysfs, struct cpuset *online, struct err *err);
struct cpu_place topology_place(const char *sysfs, int cpu);
