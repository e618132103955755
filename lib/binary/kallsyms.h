/* The kernel's functions, from the text of /proc/kallsyms or a copy of it, or a System.map. */
#pragma once
#include "base/buf.h"
#include "binary/spans.h"

struct kallsyms {
	struct buf text;
	struct spans lines; /* the index of each is the offset in text of its type letter */
	bool hidden; /* all addresses read 0, as they do under kptr_restrict; the table is empty */
};

struct kernel_symbol {
	uint64_t start, size; /* it is taken to reach the next symbol of its module */
	struct str name; /* both point into the table */
	struct str module; /* with its brackets; empty in the kernel proper */
};

/* Fills a zeroed table from all that is left to read. A failure leaves its cause in errno. */
bool kallsyms_read(struct kallsyms *table, int fd);
/* Leaves the table zeroed. */
void kallsyms_free(struct kallsyms *table);

bool kallsyms_find(const struct kallsyms *table, uint64_t address, struct kernel_symbol *symbol);
/* The address of a symbol of the kernel proper, such as _text, by a search through all names. */
bool kallsyms_address_of(const struct kallsyms *table, struct str name, uint64_t *address);
