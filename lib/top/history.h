/* The recent part of a live stream, compressed, so that a stage can be run over it again with
 * other options. It is cut into intervals by refreshes. Its size is bounded; the oldest goes first.
 * A zeroed history is empty. */
#pragma once
#include <zstd.h>

#include "top/prologue.h"

struct history_block {
	struct buf packed, metadata;
	size_t length; /* unpacked */
	bool ends_interval;
};

struct history {
	struct prologue prologue; /* of the blocks that have gone */
	ARRAY(struct history_block) blocks;
	size_t intervals, length, stored; /* sums over the blocks */
	struct buf lines, metadata, scratch; /* the next block */
	ZSTD_CCtx *packer;
};

/* Whole lines: records, or else metadata. */
void history_add(struct history *history, struct str lines);
void history_end_interval(struct history *history);

enum history_mark { HISTORY_GOES_ON, HISTORY_INTERVAL_ENDS, HISTORY_LAST_INTERVAL_ENDS };

/* Gets whole lines, which die on return. */
typedef void history_reader(struct str lines, enum history_mark mark, void *context);

/* Gives all that is kept, as the start of a valid stream. */
void history_replay(struct history *history, history_reader *read, void *context);
void history_free(struct history *history);
