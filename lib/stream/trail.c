#include "stream/trail.h"

#include <sys/param.h>

#include "base/num.h"
#include "base/scan.h"
#include "stream/format.h"

size_t trail_number(struct str tid)
{
	uint64_t number = 0;

	num_parse_u64(tid, &number);
	return number % TRAILS;
}

static size_t common_length(struct str a, struct str b)
{
	size_t most = MIN(a.len, b.len), at = 0;

	for (uint64_t left[2], right[2]; at + sizeof left <= most; at += sizeof left) {
		memcpy(left, a.ptr + at, sizeof left);
		memcpy(right, b.ptr + at, sizeof right);
		uint64_t first = left[0] ^ right[0], second = left[1] ^ right[1];

		if (first | second)
			return at + (first ? 0 : sizeof first) +
			       (size_t)__builtin_ctzll(first ?: second) / 8;
	}
	while (at < most && a.ptr[at] == b.ptr[at])
		at++;
	return at;
}

bool trail_follow(struct trail *trail, struct str stack, size_t *shared)
{
	size_t common = trail->marks.count ? common_length(buf_str(&trail->text), stack) : 0;
	size_t most = STREAM_MAX_FRAMES + str_starts(stack, STREAM_TRUNCATED ";");

	while (trail->marks.count && array_last(&trail->marks)->end > common)
		trail->marks.count--;
	*shared = trail->marks.count;
	size_t block = trail->text.len = *shared ? array_last(&trail->marks)->end : 0;

	buf_add(&trail->text, (struct str){ stack.ptr + block, stack.len - block });
	buf_add_char(&trail->text, ';');
	memset(buf_reserve(&trail->text, SCAN_WIDTH), 0, SCAN_WIDTH);
	for (; block < trail->text.len && trail->marks.count <= most; block += SCAN_WIDTH)
		for (uint64_t ends = scan_block(trail->text.data + block, ';'); ends;
		     ends &= ends - 1)
			array_push(
				&trail->marks,
				(struct trail_mark){ block + (size_t)__builtin_ctzll(ends) + 1 });
	if (trail->marks.count <= most)
		return true;
	trail->marks.count = 0;
	return false;
}

void trail_free(struct trail *trail)
{
	buf_free(&trail->text);
	array_free(&trail->marks);
}
