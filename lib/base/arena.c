#include "base/arena.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/mem.h"

enum { SMALLEST_BLOCK = 1 << 10, LARGEST_BLOCK = 16 << 20 };

struct arena_block {
	struct arena_block *previous;
};

void *arena_alloc(struct arena *arena, size_t size)
{
	size = roundup(size ?: 1, 8);
	if (size > arena->room) {
		size_t room = MAX(size, MIN(arena->size + SMALLEST_BLOCK, LARGEST_BLOCK));
		struct arena_block *block = xmalloc(sizeof *block + room);

		block->previous = arena->blocks;
		*arena = (struct arena){ block, (char *)(block + 1), room, arena->size + room };
	}
	arena->room -= size;
	arena->next += size;
	return arena->next - size;
}

struct str arena_copy(struct arena *arena, struct str s)
{
	char *copy = arena_alloc(arena, s.len + 1);

	if (s.len)
		memcpy(copy, s.ptr, s.len);
	copy[s.len] = '\0';
	return (struct str){ copy, s.len };
}

void arena_free(struct arena *arena)
{
	for (struct arena_block *block = arena->blocks, *previous; block; block = previous) {
		previous = block->previous;
		free(block);
	}
	*arena = (struct arena){ 0 };
}
