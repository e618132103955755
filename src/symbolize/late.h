/* The late #sym lines of pending processes, read ahead of their samples. */
#pragma once
#include "base/array.h"
#include "base/idmap.h"
#include "given.h"

struct late_function {
	struct given_function given;
	uint64_t line_number;
};

/* Those of one process, up to its #exec or #exit. */
struct late_batch {
	ARRAY(struct late_function) functions; /* once taken: by since_ns, then as they came */
	size_t applied;
	struct arena texts;
	uint64_t end_line; /* the number of the line that ends it; 0 until that is seen */
	struct late_batch *next; /* of a later process with the same pid */
};

/* A zeroed set is empty. */
struct late {
	struct idmap by_pid; /* the oldest batch of each */
};

/* The pid's batch that has not ended, begun if need be. */
struct late_batch *late_open_batch(struct late *late, uint64_t pid);
/* This line, read ahead, ends the process. */
void late_end_batch(struct late *late, uint64_t pid, uint64_t line_number);
/* Whether all the lines of the pid's current process have been seen. */
bool late_is_complete(const struct late *late, uint64_t pid);
/* Those lines, for the caller to free; NULL if there is no batch. */
struct late_batch *late_take(struct late *late, uint64_t pid);
/* The stream itself has reached this line, which ends a process; looking ahead has got as far as
 * seen_line. */
void late_forget(struct late *late, uint64_t pid, uint64_t line_number, uint64_t seen_line);
void late_batch_free(struct late_batch *batch);
void late_free(struct late *late);
