/* A function's machine code as instructions, from the first of several disassemblers that can
 * decode all of it. The libraries are loaded on first need. */
#pragma once
#include "base/arena.h"
#include "base/array.h"
#include "base/buf.h"

enum disassembler { DISASM_LLVM, DISASM_CAPSTONE, DISASM_OBJDUMP, DISASSEMBLERS };

extern const char *const disassembler_names[DISASSEMBLERS];

struct disasm_setup {
	enum disassembler order[DISASSEMBLERS];
	size_t count;
	const char *style; /* objdump's -M, or NULL; the libraries know only att and intel */
	const char *objdump;
};

struct code {
	unsigned machine; /* EM_* */
	uint64_t address;
	struct str bytes;
	int fd; /* the ELF file that has those bytes at that address */
};

struct instruction {
	uint64_t address;
	struct str bytes; /* within the code's */
	struct str text; /* "(bad)" for what could not be decoded */
	bool has_target; /* a direct call or jump */
	uint64_t target;
};

/* The instructions cover the code with no gap. */
struct disassembly {
	ARRAY(struct instruction);
	enum disassembler by;
	size_t bad_count;
	struct arena texts;
};

/* If none decodes everything, the one that comes closest serves. Each that yields adds why to
 * *passed_over, as "llvm: why; ". False if none can be used at all. */
bool disassemble(const struct disasm_setup *setup, const struct code *code, struct disassembly *out,
		 struct buf *passed_over);
void disassembly_free(struct disassembly *disassembly);
