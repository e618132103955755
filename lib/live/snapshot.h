/* The records that the kernel would have sent about processes that already run, made from /proc. */
#pragma once
#include "proc/tasks.h"
#include "record/transcript.h"

struct snapshot_setup {
	bool namespaces;
	uint64_t timeout_ns; /* for one process's mappings; 0 for none */
	size_t threads; /* that read /proc; 1 or more */
};

/* Returns how many of them timed out. */
size_t snapshot_processes(struct transcript *transcript, const struct tasks *pids,
			  const struct snapshot_setup *setup);
/* Gives the id 0 a fitting name, where it is not only the idle task's. */
void snapshot_idle(struct transcript *transcript);
/* A thread's name, where /proc cannot tell it yet. */
void snapshot_name(struct transcript *transcript, pid_t pid, pid_t tid, struct str comm);
