#include "binary/alias.h"

enum { RESERVED = 2, MACHINE_MADE = 100 };

/* The number of leading underscores; more for what glibc's and the kernel's builds make up. */
static size_t obscurity(struct str name)
{
	size_t underscores = 0;

	if (str_starts(name, "__GI_") || str_starts(name, "__pi_") || str_starts(name, "__ia32_") ||
	    str_ends(name, "_text_start") || str_ends(name, "_text_end"))
		return MACHINE_MADE;
	while (underscores < name.len && name.ptr[underscores] == '_')
		underscores++;
	return underscores;
}

bool alias_is_better(struct alias a, struct alias b)
{
	size_t obscurity_a = obscurity(a.name), obscurity_b = obscurity(b.name);
	bool is_current_a = a.linkage <= LINKAGE_WEAK, is_current_b = b.linkage <= LINKAGE_WEAK;

	if ((obscurity_a == MACHINE_MADE) == (obscurity_b == MACHINE_MADE) &&
	    is_current_a != is_current_b)
		return is_current_a;
	if (obscurity_a != obscurity_b)
		return obscurity_a < obscurity_b;
	if (a.linkage != b.linkage)
		return a.linkage < b.linkage;
	/* Public names grow by variant (open64). Among a library's internal names, people know the
	 * one that perf shows, which is the longer: __memmove_avx_unaligned_erms. */
	if (a.name.len != b.name.len)
		return (a.name.len > b.name.len) ==
		       (a.linkage == LINKAGE_LOCAL && obscurity_a >= RESERVED);
	return str_compare(a.name, b.name) < 0;
}

bool alias_is_mark(struct str name)
{
	return !name.len || str_starts(name, ".L") ||
	       (name.ptr[0] == '$' && (name.len == 2 || (name.len > 2 && name.ptr[2] == '.')));
}
