/* The kernel that a recording was made under: where its code was, and which symbols are its own. */
#pragma once
#include "base/arena.h"
#include "base/ranges.h"
#include "binary/kallsyms.h"
#include "record/record.h"

/* Set the first three in a zeroed struct; they are borrowed. */
struct oldkernel {
	struct buf *out;
	const char *folder; /* of a recording that is one, or NULL */
	bool ran_here; /* on this host, under this release */

	struct buf build_id; /* in hexadecimal */
	struct str anchor; /* the name of a symbol */
	uint64_t anchor_address, end;
	struct ranges modules; /* owned by their names, in brackets */
	struct arena names;
};

/* Takes a mapping of the kernel or of a module, and writes its #kernel and #kmap lines. */
void oldkernel_map(struct oldkernel *kernel, const struct record_mmap *map);
/* Fills the table with symbols that are provably this kernel's, at the addresses that they had;
 * or leaves it empty, and writes why. The context is a struct oldkernel. */
void oldkernel_load_symbols(void *context, struct kallsyms *table);
void oldkernel_free(struct oldkernel *kernel);

/* "/lib/modules/6.1/snd-pcm.ko.xz" is [snd_pcm], as kallsyms has it. */
struct str oldkernel_module_name(struct arena *arena, struct str path);
