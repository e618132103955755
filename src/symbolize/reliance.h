/* The addresses on whose meaning memoised answers rest. A change anywhere else, as when a program
 * loads a library or compiles a function, then costs nothing. */
#pragma once
#include <stdbool.h>

#include "base/ranges.h"

void reliance_add(struct ranges *relied_on, uint64_t start, uint64_t end);
/* For an address at which there was nothing. It stands for its page, to keep the set small. */
void reliance_add_gap(struct ranges *relied_on, uint64_t address);
bool reliance_is_broken(const struct ranges *relied_on, uint64_t changed_start,
			uint64_t changed_end);
