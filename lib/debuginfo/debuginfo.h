/* From an ELF address to its source line and the functions that were inlined there.
 * Only the compilation units and functions that are hit get indexed. Answers are not cached.
 * Damaged debug info gives shorter answers, or none. */
#pragma once
#include "binary/debugfile.h"

struct source_line {
	struct str file; /* a whole path where the compiler recorded one; empty if unknown */
	unsigned number; /* 0 if unknown */
};

struct inlined_call {
	struct str name; /* the linkage name if it has one, not demangled; never empty */
	struct source_line call_site; /* in the next call's function, or in the real one */
};

/* Valid until the next look-up. */
struct source_place {
	const struct inlined_call *calls; /* innermost first; the real function is not among them */
	size_t call_count;
	struct source_line line; /* of the address itself */
	struct str function_file; /* of the real function */
};

struct debuginfo;

/* Reads the DWARF of fd, or else that of debug_fd (which may be -1), so call it on first need.
 * Both stay the caller's, who may close them at once. search finds dwz's shared file.
 * NULL if neither has any. With an addr2line program, which must outlive the result, that is
 * started instead and runs until debuginfo_close: the caller bounds how many are open. */
struct debuginfo *debuginfo_open(int fd, int debug_fd, const struct debug_search *search,
				 const char *addr2line);
/* Accepts NULL. */
void debuginfo_close(struct debuginfo *info);
/* Roughly, in bytes, for owners that bound their memory. */
size_t debuginfo_memory(const struct debuginfo *info);

/* Always fills *place, with nothing where nothing is known. Without with_lines only the calls'
 * names are asked for, which spares reading line tables. Only an addr2line program can fail, and
 * only once: later answers for the file are empty. The code is EPIPE if the program ran, which a
 * damaged file may cause, and anything else if it could not be started. */
bool debuginfo_find(struct debuginfo *info, uint64_t vaddr, bool with_lines,
		    struct source_place *place, struct err *err);
