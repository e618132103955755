/* The count of what has no name or is cut, and the lines that say why. */
#pragma once
#include "base/dict.h"
#include "files.h"

enum lack {
	LACK_NONE,
	LACK_FILE, /* see the file's trouble */
	LACK_STRIPPED,
	LACK_SYMBOL,
	LACK_MAPPING,
	LACK_JIT_MAP,
	LACK_JIT_ENTRY,
	LACK_SPECIAL,
	LACK_KERNEL,
	LACK_KERNEL_RANGE,
	LACK_GUEST,
	LACK_ADDRESS,
	LACK_POOLED,
	LACKS,
};

struct lacks {
	uint64_t samples, stacks, cut_stacks;
	struct dict shortfalls, nameless;
	struct arena causes;
};

void lacks_init(struct lacks *lacks);
/* A tag, never 0, for samples that lack a name in this way. file may be NULL. */
uint32_t lacks_unnamed(struct lacks *lacks, struct str dso, enum lack lack,
		       const struct file *file);
void lacks_count_unnamed(struct lacks *lacks, uint32_t tag);
/* Once there are very many tags, adds those of fewest samples into one. If so, all tags are void.
 */
bool lacks_pool_least(struct lacks *lacks);
void lacks_take_nameless(struct lacks *lacks, struct str line);
/* What a #nameless line has said about this dso, or NULL. */
const char *lacks_nameless_cause(const struct lacks *lacks, struct str dso);
/* The #unnamed lines, worst first, and #truncated. */
void lacks_write(const struct lacks *lacks, struct buf *out);
/* Leaves it empty and ready for use. */
void lacks_clear(struct lacks *lacks);
