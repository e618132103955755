#include "unwind/unwind.h"

#include <linux/perf_event.h>

#include "base/cursor.h"
#include "base/mem.h"
#include "unwind/chain.h"

enum { GO_FRAME_LIMIT = 1 << 20 };

/* The kernel's numbers for x86-64 registers, to DWARF's. On arm64 they are the same. */
enum { NOT_NEEDED = REGISTER_LIMIT };
static const uint8_t X86_NUMBERS[] = {
	0, 3, 2, 1, 4, 5, 6, 7, 16, [9 ... 15] = NOT_NEEDED, 8, 9, 10, 11, 12, 13, 14, 15,
};

uint64_t unwind_register_mask(enum unwind_arch arch)
{
	return arch == UNWIND_ARM64 ? REGISTER_BIT(REGISTER_LIMIT) - 1 : 0xff01ff;
}

static void load_registers(const struct unwind_sample *sample, struct registers *registers)
{
	struct cursor values = cursor_over(sample->registers);

	registers->known = 0;
	for (uint64_t mask = sample->register_mask; mask && values.left >= 8; mask &= mask - 1) {
		unsigned number = (unsigned)__builtin_ctzll(mask);
		uint64_t value = cursor_u64(&values);

		if (sample->arch == UNWIND_X86_64)
			number = number < COUNT_OF(X86_NUMBERS) ? X86_NUMBERS[number] : NOT_NEEDED;
		if (number < REGISTER_LIMIT)
			registers_set(registers, number, value);
	}
}

/* In an epilogue, CFI still places popped registers on the stack, below its pointer. */
static inline void restore(struct walk *walk, unsigned number, uint64_t cfa, int32_t offset,
			   uint64_t sp)
{
	uint64_t value;

	if (offset == RULE_UNCHANGED || cfa + offset < sp)
		return;
	if (stack_copy_read(&walk->stack, cfa + offset, &value))
		registers_set(&walk->registers, number, value);
	else
		walk->registers.known &= ~REGISTER_BIT(number);
}

/* Each step gives the caller's registers, or fails and leaves them as they were. */
static inline bool step_simple(struct walk *walk, const struct rule *rule)
{
	const struct machine *machine = &walk->machine;
	struct registers *registers = &walk->registers;
	/* Where sp is not known, its value is still a floor for it. */
	uint64_t sp = registers->values[machine->sp], cfa, pc;

	if (!walk_find_cfa(walk, rule, &cfa) || cfa < sp + !walk->interrupted)
		return false;
	if (rule->return_address == RULE_UNCHANGED ||
	    (walk->sample->arch == UNWIND_ARM64 && cfa + rule->return_address < sp)) {
		if (!walk->interrupted || !registers_get(registers, machine->return_address, &pc))
			return false;
	} else if (!stack_copy_read(&walk->stack, cfa + rule->return_address, &pc)) {
		return false;
	}
	registers->known &= REGISTER_BIT(machine->fp) | REGISTER_BIT(machine->base);
	restore(walk, machine->fp, cfa, rule->fp, sp);
	restore(walk, machine->base, cfa, rule->base, sp);
	registers_set(registers, machine->sp, cfa);
	registers_set(registers, machine->pc, pc);
	return true;
}

/* Past struct siginfo, the start of struct ucontext and the fault address: x0 to x30, sp, pc. */
static bool step_arm64_sigreturn(struct walk *walk)
{
	struct registers interrupted = { REGISTER_BIT(REGISTER_LIMIT) - 1 };
	uint64_t saved = walk->registers.values[ARM64_SP] + 128 + 176 + 8;

	if (!(walk->registers.known & REGISTER_BIT(ARM64_SP)))
		return false;
	for (unsigned number = 0; number < REGISTER_LIMIT; number++)
		if (!stack_copy_read(&walk->stack, saved + 8 * number, &interrupted.values[number]))
			return false;
	walk->registers = interrupted;
	return true;
}

static bool step_frame_pointer(struct walk *walk)
{
	const struct machine *machine = &walk->machine;
	struct registers *registers = &walk->registers;
	uint64_t fp, caller_fp, pc;

	if (!registers_get(registers, machine->fp, &fp) || fp % 8 ||
	    fp < registers->values[machine->sp] || !stack_copy_read(&walk->stack, fp, &caller_fp) ||
	    !stack_copy_read(&walk->stack, fp + 8, &pc) || !pc)
		return false;
	registers->known = 0;
	registers_set(registers, machine->sp, fp + 16);
	/* On arm64 the record may lie anywhere in its frame. */
	if (walk->sample->arch == UNWIND_ARM64)
		registers->known = 0;
	registers_set(registers, machine->fp, caller_fp);
	registers_set(registers, machine->pc, pc);
	return true;
}

/* Whether fp is the record of the function to which the word at sp returns. */
static bool go_caller_owns(struct walk *walk, uint64_t sp, uint64_t fp)
{
	uint64_t pc;

	if (!stack_copy_read(&walk->stack, sp, &pc) || !walk_enter(walk, pc - 1))
		return false;
	const struct rule *caller = walk_rule_at(walk, pc - 1);

	return caller->kind == RULE_GO && fp == sp + caller->cfa_offset - 8;
}

/* Go keeps a record at the top of every frame. Where fp points elsewhere, the function is in its
 * prologue or epilogue, or has moved to another stack, about which its CFI is wrong. */
static bool step_go(struct walk *walk, struct rule rule)
{
	uint64_t sp = walk->registers.values[X86_RSP], cfa = sp + rule.cfa_offset, fp;

	if (!registers_get(&walk->registers, X86_RBP, &fp))
		return false;
	/* Around a call to its unrolled copying loops, Go points fp at a record below sp. */
	if (fp == cfa - 16 || fp == sp - 16)
		rule.fp = -16;
	else if (walk->interrupted ? fp - cfa > GO_FRAME_LIMIT : !go_caller_owns(walk, cfa - 8, fp))
		return false;
	return step_simple(walk, &rule);
}

static bool returns_into_cfi(struct walk *walk, uint64_t address)
{
	return walk_enter(walk, address - 1) &&
	       walk_rule_at(walk, address - 1)->kind == RULE_SIMPLE;
}

/* Assembly with no CFI seldom sets a frame pointer. It shows: the caller is still where the call
 * left it, and following the frame pointer would leave that caller out. On x86-64 that is only a
 * suspicion, since the word may be a stale one. */
static bool looks_frameless(struct walk *walk)
{
	uint64_t fp = 0, sp = walk->registers.values[X86_RSP], caller;

	registers_get(&walk->registers, X86_RBP, &fp);
	for (uint64_t slot = sp; slot < sp + 16 && slot != fp; slot += 8)
		if (stack_copy_read(&walk->stack, slot, &caller) && returns_into_cfi(walk, caller))
			return true;
	return false;
}

/* On arm64 it is certain: after a call of its own, the link register would point into itself. */
static bool step_link_register(struct walk *walk)
{
	struct registers *registers = &walk->registers;
	uint64_t fp, caller, recorded;

	if (!registers_get(registers, ARM64_FP, &fp) ||
	    !registers_get(registers, ARM64_LR, &caller) ||
	    (stack_copy_read(&walk->stack, fp + 8, &recorded) &&
	     (uint32_t)recorded == (uint32_t)caller) ||
	    !(walk_enter(walk, caller) || walk_enter_signed(walk, &caller)) ||
	    !returns_into_cfi(walk, caller))
		return false;
	registers->known = REGISTER_BIT(ARM64_FP);
	registers_set(registers, ARM64_PC, caller);
	return true;
}

/* A process, like a goroutine, starts with no frame pointer. */
static bool is_outermost(const struct walk *walk, const struct rule *rule)
{
	uint64_t fp = 0;

	if (rule->kind != RULE_ENTRY_POINT && rule->kind != RULE_GO)
		return rule->kind == RULE_OUTERMOST;
	bool known = registers_get(&walk->registers, walk->machine.fp, &fp);

	return !fp && (rule->kind == RULE_ENTRY_POINT || (known && !walk->interrupted));
}

/* glibc ends the CFI of clone just before its system call, since the child has another stack. */
static const struct rule *rule_after_clone(struct walk *walk, const struct rule *none)
{
	static const struct rule child = { RULE_OUTERMOST };
	uint64_t pc = walk->frames[0], after_call, result;

	/* The syscall instruction leaves its return address in rcx. */
	if (walk->sample->arch != UNWIND_X86_64 ||
	    !registers_get(&walk->registers, X86_RCX, &after_call) || pc - after_call > 8 ||
	    !registers_get(&walk->registers, X86_RAX, &result) ||
	    !mapping_covers(&walk->mapping, after_call - 3))
		return none;
	const struct rule *before = walk_rule_at(walk, after_call - 3);

	return before->kind != RULE_SIMPLE ? none : result ? before : &child;
}

/* Adds the callers of the one frame there is, and says whether they reach the thread's entry. */
static bool add_callers(struct walk *walk)
{
	static const struct rule none = { RULE_NONE };
	const struct rule *rule = walk_rule_at(walk, walk->frames[0]);
	struct rule go;

	if (rule->kind == RULE_NONE)
		rule = rule_after_clone(walk, &none);
	for (;; rule = walk_rule_at(walk, walk->frames[walk->count - 1])) {
		bool stepped, signal_frame = false;

		if (__builtin_expect(rule->kind == RULE_SIMPLE, 1)) {
			stepped = step_simple(walk, rule);
		} else if (rule->kind == RULE_GENERAL) {
			signal_frame = rule->general->signal_frame;
			stepped = rule_apply_general(rule->general, &walk->machine,
						     &walk->registers, &walk->stack);
		} else if (rule->kind == RULE_ARM64_SIGRETURN) {
			signal_frame = true;
			stepped = step_arm64_sigreturn(walk);
		} else if (is_outermost(walk, rule)) {
			return true;
		} else if (rule->kind == RULE_GO) {
			go = *rule; /* the step looks up another */
			rule = &go;
			stepped = step_go(walk, go);
		} else {
			bool may_be_leaf = walk->interrupted && walk->mapping.cfi;
			bool is_arm64 = walk->sample->arch == UNWIND_ARM64;

			if (may_be_leaf && !is_arm64 && looks_frameless(walk))
				return false;
			rule = &none;
			stepped = (may_be_leaf && is_arm64 && step_link_register(walk)) ||
				  step_frame_pointer(walk);
		}
		/* No call precedes the address to which a signal handler returns. */
		if (signal_frame && !walk->interrupted)
			walk->frames[walk->count - 1]++;
		if (!stepped)
			return chain_follow(walk, rule);
		uint64_t pc = walk->registers.values[walk->machine.pc];

		/* Runtimes that make their own stacks end them with a return address of 0. In Go,
		 * that is rather the top of a stack to which the function has just moved. */
		if (!pc)
			return !signal_frame && !(rule->kind == RULE_GO && walk->interrupted);
		walk->interrupted = signal_frame;
		if (!walk_add_frame(walk, pc - !signal_frame))
			return false;
	}
}

struct unwind_result unwind_stack(const struct unwind_sample *sample, unwind_locate_fn *locate,
				  void *context, uint64_t *frames, size_t limit)
{
	struct walk walk = { .sample = sample,
			     .machine = MACHINES[sample->arch],
			     .stack.bytes = sample->stack,
			     .interrupted = true,
			     .locate = locate,
			     .context = context,
			     .frames = frames,
			     .limit = limit };

	if (sample->abi == PERF_SAMPLE_REGS_ABI_NONE)
		return (struct unwind_result){ 0, false };
	load_registers(sample, &walk.registers);
	if (!limit || !registers_get(&walk.registers, walk.machine.pc, &frames[walk.count++]))
		return (struct unwind_result){ 0, true };
	if (!walk_enter(&walk, frames[0]))
		return (struct unwind_result){ 1, true };
	if (sample->abi != PERF_SAMPLE_REGS_ABI_64) {
		chain_add_all(&walk); /* all that we have of a 32-bit program */
		return (struct unwind_result){ walk.count, true };
	}
	registers_get(&walk.registers, walk.machine.fp, &walk.sampled_fp);
	bool whole = registers_get(&walk.registers, walk.machine.sp, &walk.stack.start) &&
		     add_callers(&walk);

	return (struct unwind_result){ walk.count, !whole };
}
