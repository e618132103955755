/* The functions that a stream gives in its #sym lines. */
#pragma once
#include "base/arena.h"
#include "base/ranges.h"
#include "binary/binary.h"

#define NO_VADDR UINT64_MAX

struct given_function {
	struct function function; /* offset is the line's start; vaddr may be NO_VADDR */
	struct str dso;
	uint64_t since_ns;
};

/* Those of one file, one process or the kernel. A zeroed set is empty. */
struct given {
	struct ranges ranges;
	struct arena arena;
	size_t added; /* to the arena, replaced ones included */
};

/* False if the line has no valid start, size or since. The texts point into scratch. */
bool given_parse(struct str line, struct arena *scratch, struct given_function *out);
/* Copies the function, in place of whatever was there. Earlier results of given_find die. */
void given_add(struct given *set, const struct given_function *function);
void given_add_all(struct given *set, const struct given *others);
/* NULL between functions. */
const struct given_function *given_find(const struct given *set, uint64_t address);
void given_free(struct given *set);

static inline uint64_t given_end(const struct given_function *given)
{
	return given->function.offset + given->function.size;
}
