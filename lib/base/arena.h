/* Many small allocations that never move and are freed together. A zeroed arena is empty. */
#pragma once
#include "base/str.h"

struct arena {
	struct arena_block *blocks;
	char *next;
	size_t room;
	size_t size; /* of all blocks, for owners that bound their memory */
};

/* 8-aligned and not zeroed. */
void *arena_alloc(struct arena *arena, size_t size) __attribute__((returns_nonnull));
/* A copy with a NUL after it. */
struct str arena_copy(struct arena *arena, struct str s);
void arena_free(struct arena *arena);
