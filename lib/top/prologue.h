/* What the metadata of a stream's past still has to say about its future: the section's header,
 * and the mappings of the processes that are alive. A zeroed prologue is empty. */
#pragma once
#include "base/buf.h"
#include "base/dict.h"
#include "base/idmap.h"

struct prologue {
	struct dict header; /* a set of lines */
	struct idmap mappings; /* a pid to a buf of its #mmap lines, each without its start */
};

/* Takes whole # lines, in the order of the stream. */
void prologue_take(struct prologue *prologue, struct str lines);
void prologue_write(const struct prologue *prologue, struct buf *out);
/* Leaves it empty. */
void prologue_free(struct prologue *prologue);
