#include "stack.h"

#include <sys/param.h>

#include "section.h"
#include "stream/frame.h"

#define MARK STREAM_TRUNCATED ";"

static void add_new_frame(struct section *section, struct space *space, uint64_t address,
			  bool in_kernel, struct buf *out)
{
	struct place place = section_place(section, space, address, in_kernel);
	bool needs_dwarf = section->layout.adds_inlined || section->options->srcline;
	size_t start = out->len;

	spell_frames(&section->speller, &place,
		     needs_dwarf ? sources_find(section, &place) : &(struct source_place){ 0 },
		     out);
	memo_add(section_spot(section, space, address, in_kernel), MEMO_FRAMES,
		 str_between(out->data + start, out->data + out->len), 0);
}

static void add_named_frame(const struct section *section, struct str frame, struct buf *out)
{
	bool looks_raw = str_starts(frame, "0x") && str_ends(frame, "`k");

	if (!str_is(frame, STREAM_TRUNCATED) && (looks_raw || !memchr(frame.ptr, '`', frame.len)))
		input_fail(section->input, "\"%.*s\" is not a frame", (int)MIN(frame.len, 80),
			   frame.ptr);
	buf_add(out, frame);
	buf_add_char(out, ';');
}

static inline void add_frame(struct section *section, struct space *space, struct str raw,
			     struct buf *out)
{
	bool in_kernel = str_ends(raw, "`k");
	uint64_t address;

	if (!digits_get_hex((struct str){ raw.ptr, raw.len - (in_kernel ? 2 : 0) }, &address)) {
		add_named_frame(section, raw, out);
		return;
	}
	const struct text *named =
		memo_find(section_spot(section, space, address, in_kernel), MEMO_FRAMES);

	if (named)
		text_append(out, named);
	else
		add_new_frame(section, space, address, in_kernel, out);
}

static size_t common_length(struct str a, struct str b)
{
	size_t most = MIN(a.len, b.len), at = 0;

	for (uint64_t left, right; at + sizeof left <= most; at += sizeof left) {
		memcpy(&left, a.ptr + at, sizeof left);
		memcpy(&right, b.ptr + at, sizeof right);
		if (left != right)
			return at + (size_t)__builtin_ctzll(left ^ right) / 8;
	}
	while (at < most && a.ptr[at] == b.ptr[at])
		at++;
	return at;
}

/* Cuts the trail back to the whole frames with which raw starts too. */
static void keep_shared(struct trail *trail, struct str raw)
{
	size_t shared = common_length(buf_str(&trail->raw), raw);

	while (trail->marks.count && array_last(&trail->marks)->raw_end > shared)
		trail->marks.count--;
	struct trail_mark end =
		trail->marks.count ? *array_last(&trail->marks) : (struct trail_mark){ 0 };

	trail->raw.len = end.raw_end;
	trail->named.len = end.named_end;
}

/* The innermost count frames; all of them if there are no more. */
static struct str innermost(struct str stack, size_t count)
{
	/* A frame and its semicolon take at least four bytes. */
	if (stack.len < 4 * count || !stack.len)
		return stack;
	const char *start = stack.ptr + stack.len;

	while (count--)
		if (!(start = memrchr(stack.ptr, ';', (size_t)(start - stack.ptr))))
			return stack;
	return str_between(start + 1, stack.ptr + stack.len);
}

static struct str mark_cut(struct buf *cut, struct str frames)
{
	cut->len = 0;
	buf_add(cut, STR(MARK));
	buf_add(cut, frames);
	/* As after any slice of a line. */
	memset(buf_reserve(cut, SCAN_WIDTH), 0, SCAN_WIDTH);
	return buf_str(cut);
}

struct str stack_limit(struct section *section, struct str stack)
{
	size_t limit = section->options->max_stack;
	struct str kept = innermost(stack, limit);

	if (kept.len == stack.len)
		return stack;
	return mark_cut(&section->stacks.cut, innermost(kept, MIN(limit, STREAM_MAX_FRAMES - 1)));
}

/* A bit for each semicolon in the block at this offset, and one for the end of the stack. */
static inline uint64_t frame_ends(struct str stack, size_t block)
{
	uint64_t ends = scan_block(stack.ptr + block, ';');

	if (stack.len - block >= SCAN_WIDTH)
		return ends;
	uint64_t last = UINT64_C(1) << (stack.len - block);

	return (ends & (last - 1)) | last;
}

static struct str follow(struct section *section, struct space *space, struct trail *trail,
			 struct str raw)
{
	if (trail->space != space || trail->epoch != section->account.epoch)
		trail->marks.count = trail->raw.len = 0;
	trail->space = space;
	trail->epoch = section->account.epoch;
	keep_shared(trail, raw);
	struct str rest = str_between(raw.ptr + trail->raw.len, raw.ptr + raw.len);
	size_t most = STREAM_MAX_FRAMES + str_starts(raw, MARK);

	buf_add(&trail->raw, rest);
	buf_add_char(&trail->raw, ';');
	for (size_t block = (size_t)(rest.ptr - raw.ptr), start = block; block <= raw.len;
	     block += SCAN_WIDTH) {
		for (uint64_t ends = frame_ends(raw, block); ends; ends &= ends - 1) {
			size_t end = block + (size_t)__builtin_ctzll(ends);

			add_frame(section, space, str_between(raw.ptr + start, raw.ptr + end),
				  &trail->named);
			start = end + 1;
			array_push(
				&trail->marks,
				(struct trail_mark){ (uint32_t)start, (uint32_t)trail->named.len });
		}
		if (trail->marks.count > most)
			input_fail(section->input, "a stack has more than %d frames",
				   STREAM_MAX_FRAMES);
	}
	return (struct str){ trail->named.data, trail->named.len - 1 };
}

struct str stack_name(struct section *section, struct space *space, uint64_t thread, struct str raw)
{
	if (!raw.len)
		return raw;
	struct str kept = section->options->max_stack_given ? stack_limit(section, raw) : raw;

	section->lacks.stacks++;
	/* A cut that the user asked for is no fault of the profile. */
	section->lacks.cut_stacks += str_starts(raw, STREAM_TRUNCATED) && kept.len == raw.len;
	return stack_limit(section,
			   follow(section, space, &section->stacks.trails[thread % TRAILS], kept));
}
