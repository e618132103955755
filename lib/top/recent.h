/* The recent part of a live stream, compressed, so that a stage can be run over it again with
 * other options. It is cut into intervals by refreshes. Its size is bounded; the oldest goes first.
 * A zeroed one is empty. */
#pragma once
#include <zstd.h>

#include "top/prologue.h"

struct recent_block {
	struct buf packed, metadata;
	size_t length; /* unpacked */
	bool ends_interval;
};

struct recent {
	struct prologue prologue; /* of the blocks that have gone */
	ARRAY(struct recent_block) blocks;
	size_t intervals, length, stored; /* sums over the blocks */
	struct buf lines, metadata, scratch; /* the next block */
	ZSTD_CCtx *packer;
};

/* Whole lines: records, or else metadata. */
void recent_add(struct recent *recent, struct str lines);
void recent_end_interval(struct recent *recent);

enum recent_mark { RECENT_GOES_ON, RECENT_INTERVAL_ENDS, RECENT_LAST_INTERVAL_ENDS };

/* Gets whole lines, which die on return. */
typedef void recent_reader(struct str lines, enum recent_mark mark, void *context);

/* Gives all that is kept, as the start of a valid stream. */
void recent_replay(struct recent *recent, recent_reader *read, void *context);
void recent_free(struct recent *recent);
