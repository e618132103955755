#include "top/history.h"

#include <assert.h>

enum {
	BLOCK_BYTES = 256 << 10,
	/* After so many refreshes, decay has left little more than 1% of an interval. */
	MOST_INTERVALS = 32,
	MOST_STORED = 8 << 20,
	MOST_LENGTH = 256 << 20, /* which a replay gets through in a fraction of a second */
	FAST_LEVEL = -1,
};

static size_t stored_size(const struct history_block *block)
{
	return block->packed.capacity + block->metadata.capacity;
}

static void drop_oldest(struct history *history)
{
	struct history_block *oldest = history->blocks.items;

	prologue_take(&history->prologue, buf_str(&oldest->metadata));
	history->intervals -= oldest->ends_interval;
	history->length -= oldest->length;
	history->stored -= stored_size(oldest);
	buf_free(&oldest->packed);
	buf_free(&oldest->metadata);
	memmove(oldest, oldest + 1, --history->blocks.count * sizeof *oldest);
}

static void close_block(struct history *history, bool ends_interval)
{
	struct history_block block = { .length = history->lines.len, ends_interval };
	size_t room = ZSTD_compressBound(block.length);
	char *packed = buf_reserve(&history->scratch, room);

	history->packer = history->packer ?: ZSTD_createCCtx();
	size_t size = ZSTD_compressCCtx(history->packer, packed, room, history->lines.data,
					block.length, FAST_LEVEL);

	assert(!ZSTD_isError(size));
	buf_add(&block.packed, (struct str){ packed, size });
	buf_add(&block.metadata, buf_str(&history->metadata));
	history->lines.len = history->metadata.len = 0;
	history->intervals += ends_interval;
	history->length += block.length;
	history->stored += stored_size(&block);
	array_push(&history->blocks, block);
	while (history->blocks.count > 1 &&
	       (history->intervals > MOST_INTERVALS || history->length > MOST_LENGTH ||
		history->stored > MOST_STORED))
		drop_oldest(history);
}

void history_add(struct history *history, struct str lines)
{
	buf_add(&history->lines, lines);
	if (str_starts(lines, "#"))
		buf_add(&history->metadata, lines);
	if (history->lines.len >= BLOCK_BYTES)
		close_block(history, false);
}

void history_end_interval(struct history *history)
{
	close_block(history, true);
}

void history_replay(struct history *history, history_reader *read, void *context)
{
	SCOPED(buf_free) struct buf lines = { 0 };
	size_t intervals = 0;

	prologue_write(&history->prologue, &lines);
	read(buf_str(&lines), HISTORY_GOES_ON, context);
	array_each(block, &history->blocks) {
		lines.len = 0;
		lines.len = ZSTD_decompress(buf_reserve(&lines, block->length), block->length,
					    block->packed.data, block->packed.len);
		assert(lines.len == block->length);
		read(buf_str(&lines),
		     !block->ends_interval		? HISTORY_GOES_ON
		     : ++intervals < history->intervals ? HISTORY_INTERVAL_ENDS
							: HISTORY_LAST_INTERVAL_ENDS,
		     context);
	}
	read(buf_str(&history->lines), HISTORY_GOES_ON, context);
}

void history_free(struct history *history)
{
	while (history->blocks.count)
		drop_oldest(history);
	array_free(&history->blocks);
	prologue_free(&history->prologue);
	buf_free(&history->lines);
	buf_free(&history->metadata);
	buf_free(&history->scratch);
	ZSTD_freeCCtx(history->packer);
}
