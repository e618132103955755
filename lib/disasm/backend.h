/* What each disassembler does: it decodes code from its start, by calls to disassembly_add. */
#pragma once
#include "disasm/disasm.h"

typedef bool backend_fn(const struct disasm_setup *setup, const struct code *code,
			struct disassembly *out, struct err *err);

backend_fn llvm_disassemble, capstone_disassemble, objdump_disassemble;

/* How many bytes the instructions so far cover. */
size_t disassembly_covered(const struct disassembly *out, const struct code *code);
/* Adds the next instruction, tidied so that all disassemblers' read alike. With no text it is
 * bad, and with no size as long as the machine's shortest. */
void disassembly_add(struct disassembly *out, const struct code *code, size_t size,
		     struct str text);
/* Fails for a machine or a style that the libraries are not set up for. */
bool backend_check(const struct disasm_setup *setup, const struct code *code, bool *intel,
		   struct err *err);
