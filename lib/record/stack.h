/* A sample's call stack: the kernel's chain, joined to the user's chain or unwound frames. */
#pragma once
#include "base/buf.h"
#include "record/record.h"
#include "stream/format.h"
#include "unwind/unwind.h"

struct stack {
	uint64_t frames[STREAM_MAX_FRAMES]; /* look-up addresses, innermost first */
	size_t count;
	size_t kernel_count; /* the first so many are the kernel's */
	bool truncated;
};

struct stack_source {
	enum unwind_arch arch;
	size_t limit;
	unwind_locate_fn *locate;
	void *context;
};

void stack_build(struct stack *stack, const struct record *record,
		 const struct perf_event_attr *attr, const struct stack_source *source);
/* As a raw stack value. */
void stack_write(const struct stack *stack, struct buf *out);
