/* --dump-symtab: the tables in use, as a table stream. */
#pragma once
#include "section.h"

void dump_begin(struct buf *out);
/* When a process ends. */
void dump_jit(struct section *section, const struct space *space);
/* When a section ends: those of the files that were hit, and the kernel's. */
void dump_tables(struct section *section);
