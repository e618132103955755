#include "top/recent.h"

#include <assert.h>

enum {
	BLOCK_BYTES = 256 << 10,
	/* After so many refreshes, decay has left little more than 1% of an interval. */
	MOST_INTERVALS = 32,
	MOST_STORED = 8 << 20,
	MOST_LENGTH = 256 << 20, /* which a replay gets through in a fraction of a second */
	FAST_LEVEL = -1,
};

static size_t stored_size(const struct recent_block *block)
{
	return block->packed.capacity + block->metadata.capacity;
}

static void drop_oldest(struct recent *recent)
{
	struct recent_block *oldest = recent->blocks.items;

	prologue_take(&recent->prologue, buf_str(&oldest->metadata));
	recent->intervals -= oldest->ends_interval;
	recent->length -= oldest->length;
	recent->stored -= stored_size(oldest);
	buf_free(&oldest->packed);
	buf_free(&oldest->metadata);
	memmove(oldest, oldest + 1, --recent->blocks.count * sizeof *oldest);
}

static void close_block(struct recent *recent, bool ends_interval)
{
	struct recent_block block = { .length = recent->lines.len, ends_interval };
	size_t room = ZSTD_compressBound(block.length);
	char *packed = buf_reserve(&recent->scratch, room);

	recent->packer = recent->packer ?: ZSTD_createCCtx();
	size_t size = ZSTD_compressCCtx(recent->packer, packed, room, recent->lines.data,
					block.length, FAST_LEVEL);

	assert(!ZSTD_isError(size));
	buf_add(&block.packed, (struct str){ packed, size });
	buf_add(&block.metadata, buf_str(&recent->metadata));
	recent->lines.len = recent->metadata.len = 0;
	recent->intervals += ends_interval;
	recent->length += block.length;
	recent->stored += stored_size(&block);
	array_push(&recent->blocks, block);
	while (recent->blocks.count > 1 &&
	       (recent->intervals > MOST_INTERVALS || recent->length > MOST_LENGTH ||
		recent->stored > MOST_STORED))
		drop_oldest(recent);
}

void recent_add(struct recent *recent, struct str lines)
{
	buf_add(&recent->lines, lines);
	if (str_starts(lines, "#"))
		buf_add(&recent->metadata, lines);
	if (recent->lines.len >= BLOCK_BYTES)
		close_block(recent, false);
}

void recent_end_interval(struct recent *recent)
{
	close_block(recent, true);
}

void recent_replay(struct recent *recent, recent_reader *read, void *context)
{
	SCOPED(buf_free) struct buf lines = { 0 };
	size_t intervals = 0;

	prologue_write(&recent->prologue, &lines);
	read(buf_str(&lines), RECENT_GOES_ON, context);
	array_each(block, &recent->blocks) {
		lines.len = 0;
		lines.len = ZSTD_decompress(buf_reserve(&lines, block->length), block->length,
					    block->packed.data, block->packed.len);
		assert(lines.len == block->length);
		read(buf_str(&lines),
		     !block->ends_interval	       ? RECENT_GOES_ON
		     : ++intervals < recent->intervals ? RECENT_INTERVAL_ENDS
						       : RECENT_LAST_INTERVAL_ENDS,
		     context);
	}
	read(buf_str(&recent->lines), RECENT_GOES_ON, context);
}

void recent_free(struct recent *recent)
{
	while (recent->blocks.count)
		drop_oldest(recent);
	array_free(&recent->blocks);
	prologue_free(&recent->prologue);
	buf_free(&recent->lines);
	buf_free(&recent->metadata);
	buf_free(&recent->scratch);
	ZSTD_freeCCtx(recent->packer);
}
