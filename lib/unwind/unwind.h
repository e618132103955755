/* From a sample's registers and its copy of the stack to the user part of its call stack.
 * Frames come from CFI; from frame pointers in code that has none; and, once the copy runs out,
 * from the kernel's own walk of frame pointers, as far as that is provably the same stack. */
#pragma once
#include <stdint.h>

#include "base/str.h"
#include "unwind/cfi.h"

enum unwind_arch { UNWIND_X86_64, UNWIND_ARM64 };

#if defined(__aarch64__)
#define UNWIND_NATIVE UNWIND_ARM64
#else
#define UNWIND_NATIVE UNWIND_X86_64
#endif

/* The three slices are as the kernel's record has them, at any alignment. */
struct unwind_sample {
	enum unwind_arch arch;
	uint64_t abi; /* PERF_SAMPLE_REGS_ABI_* */
	uint64_t register_mask; /* the event's sample_regs_user */
	struct str registers; /* 8 bytes for each bit of the mask */
	struct str stack; /* dyn_size bytes */
	struct str chain; /* the 8-byte entries after PERF_CONTEXT_USER; may be empty */
};

/* An executable mapping. */
struct unwind_mapping {
	uint64_t start, end; /* end is excluded */
	uint64_t offset; /* of start in the file */
	struct cfi *cfi; /* NULL for JIT code and for files that cannot be read */
};

/* False when no code is mapped at the address. Each cfi must live until unwind_stack returns. */
typedef bool unwind_locate_fn(void *context, uint64_t address, struct unwind_mapping *mapping);

struct unwind_result {
	size_t count;
	bool truncated; /* the stack does not reach its thread's entry, be it for the limit */
};

/* What to ask the kernel for, as sample_regs_user. */
uint64_t unwind_register_mask(enum unwind_arch arch);

/* Fills frames with up to limit look-up addresses, innermost first: return addresses less 1, but
 * the sampled address, and one interrupted by a signal, as they are. A sample with no user
 * registers (a kernel thread's) gives no frames and is not truncated. */
struct unwind_result unwind_stack(const struct unwind_sample *sample, unwind_locate_fn *locate,
				  void *context, uint64_t *frames, size_t limit);
