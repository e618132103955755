#include "record/branches.h"

#include "stream/format.h"

void branches_write(struct buf *out, const struct record_sample *sample)
{
	size_t start = out->len;

	for (size_t i = 0; i < branches_count(sample); i++) {
		struct perf_branch_entry entry = branches_at(sample, i);
		bool flags[] = { entry.mispred,
				 entry.predicted,
				 entry.in_tx,
				 entry.abort,
				 branches_in_kernel(entry.from),
				 branches_in_kernel(entry.to) };

		if (!entry.from && !entry.to)
			continue;
		if (out->len > start)
			buf_add_char(out, ';');
		buf_add_hex(out, entry.from);
		buf_add_char(out, '`');
		buf_add_hex(out, entry.to);
		buf_add_char(out, '`');
		for (size_t flag = 0; flag < COUNT_OF(flags); flag++)
			if (flags[flag])
				buf_add_char(out, "mpxaft"[flag]);
		buf_add_char(out, '`');
		buf_add_u64(out, entry.cycles);
	}
}

/* Where, among the earlier calls, those older than the sample's begin; 0 if the two share none. */
static size_t find_seam(const struct open_calls *earlier, const struct record_sample *sample,
			size_t depth)
{
	struct perf_branch_entry oldest = branches_at(sample, depth - 1);
	uint64_t oldest_slot = (sample->branch_index + 1) % depth;
	size_t same = (earlier->newest_slot % depth + depth - oldest_slot) % depth;

	if (sample->branch_index == UINT64_MAX || same >= earlier->from_hardware ||
	    earlier->items[same].from != oldest.from || earlier->items[same].to != oldest.to)
		return 0;
	return same + 1;
}

void branches_take_calls(struct open_calls *calls, const struct record_sample *sample, size_t depth,
			 bool stitch)
{
	size_t count = branches_count(sample);
	size_t seam = stitch && count == depth ? find_seam(calls, sample, depth) : 0;
	size_t kept = seam ? calls->count - seam : 0;

	calls->truncated = seam ? calls->truncated : count >= depth;
	if (kept > STREAM_MAX_FRAMES) {
		kept = STREAM_MAX_FRAMES;
		calls->truncated = true;
	}
	while (calls->count < count + kept)
		array_push(calls, (struct perf_branch_entry){ 0 });
	if (kept)
		memmove(calls->items + count, calls->items + seam, kept * sizeof *calls->items);
	if (count)
		memcpy(calls->items, sample->branches.ptr, count * sizeof *calls->items);
	calls->count = count + kept;
	calls->from_hardware = count;
	calls->newest_slot = sample->branch_index;
}
