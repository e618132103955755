#include "unwind/expression.h"

#include <dwarf.h>

enum { DEPTH_LIMIT = 16 };

/* For the operations that take nothing off the stack. */
static bool operand(const Dwarf_Op *op, const struct registers *registers, uint64_t cfa,
		    uint64_t *value)
{
	uint64_t number, addend;

	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:
		*value = op->atom - DW_OP_lit0;
		return true;
	case DW_OP_const1u ... DW_OP_consts:
		*value = op->number;
		return true;
	case DW_OP_call_frame_cfa:
		*value = cfa;
		return true;
	case DW_OP_breg0 ... DW_OP_breg31:
		number = op->atom - DW_OP_breg0;
		addend = op->number;
		break;
	case DW_OP_bregx:
		number = op->number;
		addend = op->number2;
		break;
	case DW_OP_regx:
		number = op->number;
		addend = 0;
		break;
	default:
		return false;
	}
	if (!registers_get(registers, number, value))
		return false;
	*value += addend;
	return true;
}

static bool combine(uint8_t atom, uint64_t *left, uint64_t right)
{
	switch (atom) {
	case DW_OP_plus:
		*left += right;
		return true;
	case DW_OP_minus:
		*left -= right;
		return true;
	case DW_OP_mul:
		*left *= right;
		return true;
	case DW_OP_and:
		*left &= right;
		return true;
	case DW_OP_or:
		*left |= right;
		return true;
	case DW_OP_shl:
		*left = right < 64 ? *left << right : 0;
		return true;
	case DW_OP_shr:
		*left = right < 64 ? *left >> right : 0;
		return true;
	case DW_OP_ge:
		*left = (int64_t)*left >= (int64_t)right;
		return true;
	case DW_OP_lt:
		*left = (int64_t)*left < (int64_t)right;
		return true;
	default:
		return false;
	}
}

bool expression_evaluate(struct expression expression, const struct registers *registers,
			 const struct stack_copy *stack, uint64_t cfa, uint64_t *result,
			 bool *is_value)
{
	uint64_t values[DEPTH_LIMIT];
	size_t depth = 0;

	*is_value = false;
	for (size_t i = 0; i < expression.count; i++) {
		const Dwarf_Op *op = &expression.ops[i];

		*is_value = op->atom == DW_OP_stack_value || op->atom == DW_OP_regx;
		if (depth < DEPTH_LIMIT && operand(op, registers, cfa, &values[depth])) {
			depth++;
			continue;
		}
		if (!depth)
			return false;
		uint64_t *top = &values[depth - 1];

		if (op->atom == DW_OP_plus_uconst) {
			*top += op->number;
		} else if (op->atom == DW_OP_deref) {
			if (!stack_copy_read(stack, *top, top))
				return false;
		} else if (op->atom != DW_OP_stack_value) {
			if (depth < 2 || !combine(op->atom, top - 1, *top))
				return false;
			depth--;
		}
	}
	if (depth)
		*result = values[depth - 1];
	return depth;
}
