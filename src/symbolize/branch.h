/* Raw branches to named ones. */
#pragma once
#include "section.h"

/* Replaces the contents of out. */
void branch_name_all(struct section *section, struct space *space, struct str raw, struct buf *out);
