/* The functions of one build, or its variables, merged from its symbol tables. A zeroed symtab is
 * empty. */
#pragma once
#include "binary/alias.h"
#include "binary/spans.h"
#include "binary/strtab.h"

struct symbol {
	uint32_t name, source; /* in the string table; source is 0 unless the symbol is static */
	uint8_t table, linkage;
};

struct symtab {
	bool of_variables; /* set it before symtab_read */
	ARRAY(struct symbol) symbols; /* in the order of the files */
	struct spans sized; /* the indexes of spans are into symbols */
	struct spans labels; /* the file gives no size, so they run to the end of their section */
	bool is_full; /* static functions are there too */
	uint32_t longest_outer; /* of the sized that reach past the start of a later one */
	ARRAY(struct strtab) strings;
	struct buf best_name;
};

/* Takes the fullest table of the binary and its debug file (or -1), MiniDebugInfo included.
 * The descriptors are borrowed until symtab_read_names. */
void symtab_read(struct symtab *symtab, int fd, int debug_fd);
void symtab_read_names(struct symtab *symtab);
/* Whether no name is left to be read from a file. */
bool symtab_has_all_names(const struct symtab *symtab);
void symtab_free(struct symtab *symtab);

/* The innermost sized symbol that covers address, or NULL. */
const struct span *symtab_find_sized(const struct symtab *symtab, uint64_t address);
/* Of this span and those before it in set that share its start and cover address, the one with
 * the best name. */
const struct span *symtab_best_alias(struct symtab *symtab, const struct spans *set,
				     const struct span *span, uint64_t address);

/* Both are valid until the next call. A name comes without its version. */
struct str symtab_name(struct symtab *symtab, uint32_t index);
struct str symtab_source(struct symtab *symtab, uint32_t index);
