/* Where direct calls and jumps go. From the bytes, since each disassembler spells that its own way.
 */
#pragma once
#include "disasm/disasm.h"

/* Sets has_target and target. */
void branch_decode(unsigned machine, struct instruction *instruction);
/* How many of the first bytes are x86 prefixes. */
size_t branch_x86_prefixes(struct str bytes);
