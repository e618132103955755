#include "binary/twins.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "binary/demangle.h"

struct twin {
	uint32_t hash, next;
};

/* In the order of the file, in which the names stream through a small window. */
static void build(struct twins *twins, struct symtab *symtab)
{
	uint32_t count = (uint32_t)symtab->symbols.count;

	twins->mask = UINT32_MAX >> __builtin_clz(count | 2) >> 1;
	twins->chains = xcalloc(twins->mask + 1, sizeof *twins->chains);
	twins->by_symbol = xreallocarray(NULL, count, sizeof *twins->by_symbol);
	for (uint32_t index = 0; index < count; index++) {
		struct str name = symtab_name(symtab, index);
		uint32_t hash = (uint32_t)XXH3_64bits(name.ptr, name.len);

		twins->by_symbol[index] = (struct twin){ hash, twins->chains[hash & twins->mask] };
		twins->chains[hash & twins->mask] = index + 1;
	}
}

/* A mangled name says whether it is private to its file: by an L before its length, or an unnamed
 * namespace. Local symbols that share any other are copies of one function. */
static bool may_have_twins(struct str name)
{
	if (!demangle_applies(name))
		return true;
	if (str_starts(name, "_R"))
		return false;
	for (size_t at = 0; at + 1 < name.len; at++)
		if (name.ptr[at] == 'L' && name.ptr[at + 1] >= '1' && name.ptr[at + 1] <= '9')
			return true;
	return memmem(name.ptr, name.len, "_GLOBAL__N", strlen("_GLOBAL__N"));
}

void twins_describe(struct twins *twins, struct symtab *symtab, uint32_t index, struct str name,
		    struct buf *out)
{
	size_t start = out->len;
	unsigned others = 0, number = 1;

	if (!may_have_twins(name))
		return;
	buf_add(out, str_basename(symtab_source(symtab, index)));
	struct str source = str_between(buf_text(out) + start, buf_text(out) + out->len);

	if (!source.len)
		return;
	if (!twins->chains)
		build(twins, symtab);
	uint32_t hash = twins->by_symbol[index].hash;

	for (uint32_t link = twins->chains[hash & twins->mask]; link;
	     link = twins->by_symbol[link - 1].next) {
		uint32_t other = link - 1;

		if (other == index || twins->by_symbol[other].hash != hash ||
		    !str_equal(symtab_name(symtab, other), name))
			continue;
		others++;
		number += other < index &&
			  str_equal(str_basename(symtab_source(symtab, other)), source);
	}
	if (!others)
		out->len = start;
	else if (number > 1)
		buf_printf(out, "#%u", number);
}

void twins_free(struct twins *twins)
{
	free(twins->chains);
	free(twins->by_symbol);
	*twins = (struct twins){ 0 };
}
