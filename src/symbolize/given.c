#include "given.h"

#include "base/mem.h"
#include "base/num.h"
#include "stream/meta.h"

enum { TOLERATED_WASTE = 4096 };

static struct str text_at(struct str line, const char *key, struct arena *scratch)
{
	SCOPED(buf_free) struct buf text = { 0 };

	return meta_get_text(line, key, &text) ? arena_copy(scratch, buf_str(&text)) : STR("");
}

bool given_parse(struct str line, struct arena *scratch, struct given_function *out)
{
	struct function *function = &out->function;
	struct str since = meta_get(line, "since");

	*out = (struct given_function){ { text_at(line, "name", scratch),
					  text_at(line, "source", scratch), .vaddr = NO_VADDR },
					text_at(line, "dso", scratch) };
	meta_get_u64(line, "vaddr", &function->vaddr);
	return meta_get_u64(line, "start", &function->offset) &&
	       meta_get_u64(line, "size", &function->size) &&
	       (!since.ptr || num_parse_seconds(since, &out->since_ns));
}

static struct str keep(struct given *set, struct str text)
{
	return text.len ? arena_copy(&set->arena, text) : STR("");
}

static void insert(struct given *set, uint64_t start, uint64_t end,
		   const struct given_function *function)
{
	struct given_function *copy = arena_alloc(&set->arena, sizeof *copy);

	*copy = *function;
	copy->function.name = keep(set, function->function.name);
	copy->function.source = keep(set, function->function.source);
	copy->dso = keep(set, function->dso);
	ranges_insert(&set->ranges, (struct range){ start, end, 0, copy });
	set->added++;
}

void given_add_all(struct given *set, const struct given *others)
{
	for (size_t i = 0; i < others->ranges.count; i++) {
		const struct range *range = ranges_at(&others->ranges, i);

		insert(set, range->start, range->end, range->owner);
	}
}

void given_add(struct given *set, const struct given_function *function)
{
	insert(set, function->function.offset, given_end(function), function);
	/* A JIT reuses its addresses for as long as it runs. */
	if (set->added > 2 * set->ranges.count + TOLERATED_WASTE) {
		struct given alive = { 0 };

		given_add_all(&alive, set);
		given_free(set);
		*set = alive;
	}
}

const struct given_function *given_find(const struct given *set, uint64_t address)
{
	const struct range *range = ranges_find(&set->ranges, address);

	return range ? range->owner : NULL;
}

void given_free(struct given *set)
{
	ranges_free(&set->ranges);
	arena_free(&set->arena);
	set->added = 0;
}
