/* The bounds of functions according to .eh_frame, which stripping leaves in place. */
#pragma once
#include "binary/elffile.h"
#include "binary/spans.h"

/* Adds them to an empty set, and sorts it. elf may be NULL. */
void ehframe_read(Elf *elf, struct spans *functions);
