/* Finds the function and the inlined calls at an address in a file's DWARF. It indexes units when
 * it is made, a unit's functions when the unit is hit, and a function's calls when that is. */
#pragma once
#include "debuginfo/answer.h"
#include "debuginfo/dwarffile.h"

struct scopes;

/* Owns the file. */
struct scopes *scopes_new(struct dwarffile *file);
/* Accepts NULL. */
void scopes_free(struct scopes *scopes);
size_t scopes_memory(const struct scopes *scopes);
/* Adds what it knows to an empty answer. */
void scopes_find(struct scopes *scopes, uint64_t address, bool with_lines, struct answer *answer);
