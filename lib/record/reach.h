/* Getting hold of the very file that a process has mapped, wherever it is and whoever owns it. */
#pragma once
#include <sys/types.h>

#include "record/processes.h"
#include "record/transcript.h"

/* What is known of the file, and of one mapping of it. */
struct reach_clues {
	const char *path;
	struct str identity; /* a build id or a stamp; if empty, the next three must do */
	uint64_t device, inode;
	int64_t mapped_utc_ns; /* 0 if not known */
	int32_t pid; /* 0 if the process cannot be asked */
	uint64_t start, end;
};

/* A descriptor of the file, checked against the clues, or -1. */
int reach_file(const struct reach_clues *clues, const struct processes *processes);
/* The same, but only if it is at its path in our own file system. */
int reach_own_file(const struct reach_clues *clues);
/* A process's root folder, for elffile_open; -1 if it is gone or closed to us. */
int reach_root(pid_t pid);
/* Whether every user may read the file at this absolute path of ours. */
bool reach_is_public(const char *path);
/* A descriptor of a copy of our own vDSO, or -1. */
int reach_vdso(void);
