/* The address space of each process that is alive at the current line. */
#pragma once
#include "files.h"
#include "late.h"
#include "memo.h"

struct space {
	struct memo memo;
	uint64_t pid;
	struct ranges maps; /* owned by a struct file */
	struct given jit;
	bool was_pending;
	bool is_pending; /* its late lines have yet to be fetched */
	struct late_batch *late; /* those that are fetched and not yet due, or NULL */
};

/* One with no mappings, or with a copy of the parent's. */
struct space *space_new(uint64_t pid, const struct space *parent, struct memo_account *account);
void space_free(struct space *space);

void space_map(struct space *space, struct range mapping);
void space_add_jit(struct space *space, const struct given_function *function);
/* Adds the late functions that hold from this time on. */
void space_advance(struct space *space, uint64_t time_ns);
