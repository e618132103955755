/* What is at a data address. */
#pragma once
#include "section.h"

/* Replaces the contents of out with the current record's dso_daddr and symbol_daddr, and a TAB
 * between them. */
void data_describe(struct section *section, struct space *space, struct buf *out);
