/* The DWARF expressions of CFI: in PLTs, signal frames and functions that realign their stack. */
#pragma once
#include <elfutils/libdw.h>

#include "unwind/machine.h"

struct expression {
	const Dwarf_Op *ops;
	size_t count;
};

/* is_value is set where the result is the value itself, not its address. False when it needs what
 * is not known, or an operation that compilers do not put in CFI. */
bool expression_evaluate(struct expression expression, const struct registers *registers,
			 const struct stack_copy *stack, uint64_t cfa, uint64_t *result,
			 bool *is_value);
