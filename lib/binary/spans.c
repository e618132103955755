#include "binary/spans.h"

#include <stdbool.h>

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS };

static void distribute(const struct span *from, struct span *to, size_t count, int shift)
{
	uint32_t places[DIGITS] = { 0 };

	for (size_t i = 0; i < count; i++)
		places[from[i].start >> shift & (DIGITS - 1)]++;
	for (uint32_t digit = 0, before = 0; digit < DIGITS; digit++) {
		before += places[digit];
		places[digit] = before - places[digit];
	}
	for (size_t i = 0; i < count; i++)
		to[places[from[i].start >> shift & (DIGITS - 1)]++] = from[i];
}

/* A radix sort, which passes over the bits that all starts share. */
void spans_sort(struct spans *spans)
{
	uint64_t varying = 0;
	bool sorted = true;

	for (size_t i = 1; i < spans->count; i++) {
		varying |= spans->items[i].start ^ spans->items[0].start;
		sorted &= spans->items[i - 1].start <= spans->items[i].start;
	}
	if (sorted)
		return;
	struct span *spare = xreallocarray(NULL, spans->count, sizeof *spare);

	while (varying) {
		int shift = __builtin_ctzll(varying);
		struct span *from = spans->items;

		distribute(from, spare, spans->count, shift);
		spans->items = spare;
		spare = from;
		varying &= ~((uint64_t)(DIGITS - 1) << shift);
	}
	spans->capacity = spans->count;
	free(spare);
}

size_t spans_rank(const struct spans *spans, uint64_t address)
{
	size_t low = 0, count = spans->count;

	if (!count)
		return 0;
	/* Written so that it compiles to conditional moves: the branches would be unpredictable. */
	while (count > 1) {
		size_t half = count / 2;

		__builtin_prefetch(&spans->items[low + half / 2]);
		__builtin_prefetch(&spans->items[low + half + half / 2]);
		low += spans->items[low + half].start <= address ? half : 0;
		count -= half;
	}
	return low + (spans->items[low].start <= address);
}

const struct span *spans_find(const struct spans *spans, uint64_t address)
{
	size_t rank = spans_rank(spans, address);
	const struct span *span = rank ? &spans->items[rank - 1] : NULL;

	return span && address - span->start < span->size ? span : NULL;
}
