/* A sample's call stack: the kernel's chain, joined to the user's chain or unwound frames. */
#pragma once
#include "base/buf.h"
#include "record/branches.h"
#include "stream/format.h"
#include "unwind/unwind.h"

struct callstack {
	uint64_t *frames; /* look-up addresses, innermost first */
	size_t count;
	size_t kernel_count; /* the first so many are the kernel's */
	bool truncated;
};

struct callstack_source {
	enum unwind_arch arch;
	size_t limit;
	unwind_locate_fn *locate;
	void *context;
	const struct open_calls *calls; /* in place of the user's chain, unless NULL */
};

/* stack->frames must have room for the limit. */

void callstack_build(struct callstack *stack, const struct record *record,
		     const struct perf_event_attr *attr, const struct callstack_source *source);
/* As a raw stack value. */
void callstack_write(const struct callstack *stack, struct buf *out);
