#include "unwind/rule.h"

#include <dwarf.h>

enum { OPERATION_LIMIT = 32 };

/* What CFI says of one register. */
struct column {
	enum { UNDEFINED, UNCHANGED, GIVEN } state;
	struct expression expression; /* may point into scratch */
	Dwarf_Op scratch[3];
};

static void read_column(Dwarf_Frame *frame, enum unwind_arch arch, int number,
			struct column *column)
{
	Dwarf_Op *ops;
	size_t count;

	column->state = UNDEFINED;
	if (dwarf_frame_register(frame, number, column->scratch, &ops, &count) != 0 ||
	    count > OPERATION_LIMIT)
		return;
	column->expression = (struct expression){ ops, count };
	/* libdw's defaults for x86-64 have rax and rbx the wrong way round. */
	bool swapped = arch == UNWIND_X86_64 && (number == X86_RAX || number == X86_RBX);

	if (count)
		column->state = GIVEN;
	else if (swapped ? number == X86_RBX : !ops)
		column->state = UNCHANGED;
}

static bool narrow(uint64_t wide, int32_t *offset)
{
	*offset = (int32_t)wide;
	return *offset == (int64_t)wide && *offset != RULE_UNCHANGED;
}

static bool simple_offset(Dwarf_Frame *frame, enum unwind_arch arch, int number, int32_t *offset)
{
	struct column column;

	read_column(frame, arch, number, &column);
	if (column.state != GIVEN) {
		*offset = RULE_UNCHANGED;
		return column.state == UNCHANGED;
	}
	const Dwarf_Op *ops = column.expression.ops;

	return column.expression.count == 2 && ops[0].atom == DW_OP_call_frame_cfa &&
	       ops[1].atom == DW_OP_plus_uconst && narrow(ops[1].number, offset);
}

/* The caller's stack pointer is the CFA, but in longjmp and the like. */
static bool sp_is_cfa(const struct column *sp)
{
	return sp->state != GIVEN ||
	       (sp->expression.count == 2 && sp->expression.ops[0].atom == DW_OP_call_frame_cfa &&
		sp->expression.ops[1].atom == DW_OP_stack_value);
}

static bool compile_simple(Dwarf_Frame *frame, enum unwind_arch arch, struct expression cfa,
			   struct rule *rule)
{
	const struct machine *machine = &MACHINES[arch];
	struct column sp;

	read_column(frame, arch, machine->sp, &sp);
	*rule = (struct rule){ RULE_SIMPLE, (uint8_t)cfa.ops[0].number };
	return cfa.count == 1 && cfa.ops[0].atom == DW_OP_bregx &&
	       cfa.ops[0].number < machine->count &&
	       narrow(cfa.ops[0].number2, &rule->cfa_offset) && sp_is_cfa(&sp) &&
	       simple_offset(frame, arch, machine->return_address, &rule->return_address) &&
	       simple_offset(frame, arch, machine->fp, &rule->fp) &&
	       simple_offset(frame, arch, machine->base, &rule->base);
}

static struct expression keep(struct arena *arena, struct expression expression)
{
	size_t size = expression.count * sizeof *expression.ops;

	expression.ops = memcpy(arena_alloc(arena, size), expression.ops, size);
	return expression;
}

struct rule rule_compile(Dwarf_Frame *frame, enum unwind_arch arch, struct arena *arena)
{
	const struct machine *machine = &MACHINES[arch];
	bool signal_frame;
	int return_number = dwarf_frame_info(frame, NULL, NULL, &signal_frame);
	Dwarf_Op *ops;
	size_t count;
	struct column column;
	struct rule rule;

	if (return_number < 0 || return_number >= machine->count ||
	    dwarf_frame_register(frame, return_number, column.scratch, &ops, &count) != 0)
		return (struct rule){ RULE_NONE };
	if (!count && ops)
		return (struct rule){ RULE_OUTERMOST };
	/* Only arm64 can leave a return address where the call put it. */
	if (!count && return_number == machine->pc)
		return (struct rule){ RULE_NONE };
	if (dwarf_frame_cfa(frame, &ops, &count) != 0 || !count || count > OPERATION_LIMIT)
		return (struct rule){ RULE_NONE };
	struct expression cfa = { ops, count };

	if (!signal_frame && return_number == machine->return_address &&
	    compile_simple(frame, arch, cfa, &rule))
		return rule;
	struct general_rule *general = arena_alloc(arena, sizeof *general);

	*general = (struct general_rule){ keep(arena, cfa), .signal_frame = signal_frame };
	for (int number = 0; number < machine->count; number++) {
		read_column(frame, arch, number == machine->pc ? return_number : number, &column);
		if (number == machine->pc && column.state == UNCHANGED) {
			column.scratch[0] = (Dwarf_Op){ DW_OP_regx, (Dwarf_Word)return_number };
			column.expression = (struct expression){ column.scratch, 1 };
			column.state = GIVEN;
		}
		if (column.state == GIVEN)
			general->registers[number] = keep(arena, column.expression);
		else if (column.state == UNCHANGED)
			general->unchanged |= REGISTER_BIT(number);
	}
	return (struct rule){ RULE_GENERAL, .general = general };
}

struct rule rule_of_leaf(enum unwind_arch arch, int32_t pushed)
{
	bool call_pushes = arch == UNWIND_X86_64;

	return (struct rule){ .kind = RULE_SIMPLE,
			      .cfa_register = MACHINES[arch].sp,
			      .cfa_offset = pushed + (call_pushes ? 8 : 0),
			      .return_address = call_pushes ? -8 : RULE_UNCHANGED,
			      .fp = RULE_UNCHANGED,
			      .base = RULE_UNCHANGED };
}

bool rule_apply_general(const struct general_rule *rule, const struct machine *machine,
			struct registers *registers, const struct stack_copy *stack)
{
	struct registers caller = *registers;
	uint64_t cfa, value, sp = 0;
	bool is_value;

	if (!expression_evaluate(rule->cfa, registers, stack, 0, &cfa, &is_value))
		return false;
	registers_get(registers, machine->sp, &sp);
	caller.known &= rule->unchanged;
	registers_set(&caller, machine->sp, cfa);
	for (unsigned number = 0; number < machine->count; number++) {
		if (!expression_evaluate(rule->registers[number], registers, stack, cfa, &value,
					 &is_value))
			continue;
		if (is_value || stack_copy_read(stack, value, &value))
			registers_set(&caller, number, value);
		else if (value < sp && sp - value <= 128 && number != machine->pc)
			caller.known |= registers->known & REGISTER_BIT(number); /* popped */
	}
	if (!(caller.known & REGISTER_BIT(machine->pc)))
		return false;
	*registers = caller;
	return true;
}
