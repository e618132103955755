/* The state of a sampled thread: its registers, by their DWARF numbers, and its stack. */
#pragma once
#include "unwind/unwind.h"

enum {
	X86_RAX = 0,
	X86_RCX = 2,
	X86_RBX = 3,
	X86_RBP = 6,
	X86_RSP = 7,
	X86_RIP = 16,
	ARM64_X19 = 19,
	ARM64_FP = 29,
	ARM64_LR = 30,
	ARM64_SP = 31,
	ARM64_PC = 32,
	REGISTER_LIMIT = 33,
};

#define REGISTER_BIT(number) (UINT64_C(1) << (number))

struct machine {
	uint8_t pc, sp, fp;
	uint8_t base; /* the one other register that is followed from frame to frame */
	uint8_t return_address; /* the CFI column */
	uint8_t count;
};

/* The dynamic linker's trampolines keep their frame's address in rbx. */
static const struct machine MACHINES[] = {
	[UNWIND_X86_64] = { X86_RIP, X86_RSP, X86_RBP, X86_RBX, X86_RIP, X86_RIP + 1 },
	[UNWIND_ARM64] = { ARM64_PC, ARM64_SP, ARM64_FP, ARM64_X19, ARM64_LR, ARM64_PC + 1 },
};

struct registers {
	uint64_t known; /* a bit for each */
	uint64_t values[REGISTER_LIMIT];
};

static inline bool registers_get(const struct registers *registers, uint64_t number,
				 uint64_t *value)
{
	if (number >= REGISTER_LIMIT || !(registers->known & REGISTER_BIT(number)))
		return false;
	*value = registers->values[number];
	return true;
}

static inline void registers_set(struct registers *registers, unsigned number, uint64_t value)
{
	registers->known |= REGISTER_BIT(number);
	registers->values[number] = value;
}

struct stack_copy {
	uint64_t start;
	struct str bytes;
};

static inline bool stack_copy_read(const struct stack_copy *stack, uint64_t address,
				   uint64_t *value)
{
	uint64_t at = address - stack->start;

	if (at >= stack->bytes.len || stack->bytes.len - at < sizeof *value)
		return false;
	memcpy(value, stack->bytes.ptr + at, sizeof *value);
	return true;
}
