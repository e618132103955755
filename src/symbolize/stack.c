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

static struct str follow(struct section *section, struct space *space, struct str raw)
{
	int tid = section->layout.tid;
	struct named_trail *trail =
		&section->stacks
			 .trails[tid < 0 ? 0 : trail_number(input_field(section->input, tid))];
	size_t done;

	if (trail->space != space || trail->epoch != section->account.epoch)
		trail->raw.marks.count = 0;
	trail->space = space;
	trail->epoch = section->account.epoch;
	if (!trail_follow(&trail->raw, raw, &done))
		input_fail(section->input, "a stack has more than %d frames", STREAM_MAX_FRAMES);
	trail->named.len = done ? trail->raw.marks.items[done - 1].number : 0;
	for (; done < trail->raw.marks.count; done++) {
		add_frame(section, space, trail_frame(&trail->raw, done), &trail->named);
		trail->raw.marks.items[done].number = trail->named.len;
	}
	return (struct str){ trail->named.data, trail->named.len - 1 };
}

struct str stack_name(struct section *section, struct space *space, struct str raw)
{
	if (!raw.len)
		return raw;
	struct str kept = section->options->max_stack_given ? stack_limit(section, raw) : raw;

	section->lacks.stacks++;
	/* A cut that the user asked for is no fault of the profile. */
	section->lacks.cut_stacks += str_starts(raw, STREAM_TRUNCATED) && kept.len == raw.len;
	return stack_limit(section, follow(section, space, kept));
}
