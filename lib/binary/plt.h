/* The stubs through which a binary calls other functions. They have no symbols, and linkers lay
 * them out differently, so each is decoded: its jump reads a slot, which a relocation names. */
#pragma once
#include "base/arena.h"
#include "binary/elffile.h"
#include "binary/spans.h"

struct plt_target {
	struct str name;
	uint64_t resolver; /* in place of a name: the address of the function's IFUNC symbol */
};

struct plt {
	struct spans sections; /* the index of one is 0 once it has been read */
	struct spans stubs; /* their indexes are into targets */
	ARRAY(struct plt_target) targets;
	struct arena names;
};

/* Notes where a zeroed plt's sections are, which is cheap. */
void plt_locate(struct plt *plt, Elf *elf);
/* Decodes one of those sections, unless that has been done. */
void plt_read(struct plt *plt, int fd, struct span *section);
void plt_free(struct plt *plt);
