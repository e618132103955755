/* How to get from a frame to its caller's, compiled from one row of CFI. */
#pragma once
#include "base/arena.h"
#include "unwind/expression.h"

enum rule_kind {
	RULE_NONE, /* no CFI covers the address */
	RULE_SIMPLE, /* a register and offsets say it all: nearly every address */
	RULE_GENERAL,
	RULE_GO, /* a simple rule from Go for x86-64, which leaves out fp and changes of stack */
	RULE_OUTERMOST, /* a thread's entry */
	RULE_ENTRY_POINT, /* no CFI, but this is where the file starts a process */
	RULE_ARM64_SIGRETURN, /* no CFI, but the kernel's signal frame is at sp */
};

/* In place of an offset: the caller's value is still in the register. */
enum { RULE_UNCHANGED = INT32_MIN };

struct general_rule {
	struct expression cfa;
	struct expression registers[REGISTER_LIMIT]; /* of no operations where none is given */
	uint64_t unchanged; /* a bit for each register */
	bool signal_frame;
};

struct rule {
	uint8_t kind;
	uint8_t cfa_register;
	int32_t cfa_offset;
	union {
		struct {
			int32_t return_address, fp, base; /* where each is saved, from the CFA */
		};
		const struct general_rule *general;
	};
};

/* A general rule lives in the arena. */
struct rule rule_compile(Dwarf_Frame *frame, enum unwind_arch arch, struct arena *arena);
/* For a function that has saved nothing, and has pushed that many bytes. */
struct rule rule_of_leaf(enum unwind_arch arch, int32_t pushed);
/* Turns a frame's registers into its caller's. False, with no change, where that cannot be done. */
bool rule_apply_general(const struct general_rule *rule, const struct machine *machine,
			struct registers *registers, const struct stack_copy *stack);

/* The rule for a file offset, valid until the next call. */
const struct rule *cfi_rule(struct cfi *cfi, enum unwind_arch arch, uint64_t offset);
