#include "hist/stacks.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/num.h"
#include "hist/branches.h"
#include "stream/escape.h"
#include "stream/format.h"

enum { MOST_DIGESTS = 1 << 20 };

void stacks_init(struct stacks *stacks, const struct stack_rules *rules)
{
	*stacks = (struct stacks){ rules, DICT_OF(struct stack_frame), DICT_OF(struct stack),
				   DICT_OF(struct stacks_match) };
}

void stacks_free(struct stacks *stacks)
{
	dict_free(&stacks->frames);
	dict_free(&stacks->stacks);
	dict_free(&stacks->by_digest);
	array_free(&stacks->scratch);
	for (size_t i = 0; i < TRAILS; i++)
		trail_free(&stacks->trails[i]);
}

/* A frame escapes two bytes that a column does not. */
void stacks_respell(struct buf *out, struct str part)
{
	if (!part.len || !memchr(part.ptr, '\\', part.len)) {
		buf_add(out, part);
		return;
	}
	SCOPED(buf_free) struct buf bytes = { 0 };

	escape_decode(&bytes, part);
	escape_text(out, buf_str(&bytes));
}

static struct str as_column(struct stacks *stacks, struct str part)
{
	if (!part.len || !memchr(part.ptr, '\\', part.len))
		return part;
	SCOPED(buf_free) struct buf text = { 0 };

	stacks_respell(&text, part);
	return arena_copy(&stacks->frames.arena, buf_str(&text));
}

static unsigned match_patterns(const struct stack_rules *rules, struct str sym)
{
	SCOPED(buf_free) struct buf name = { 0 };
	unsigned matches = 0;

	escape_decode(&name, sym);
	for (unsigned i = 0; i < PATTERNS; i++)
		if (rules->patterns[i] && !regexec(rules->patterns[i], buf_text(&name), 0, NULL, 0))
			matches |= 1u << i;
	return matches;
}

static const struct stack_frame *stacks_frame(struct stacks *stacks, struct str text);

/* notes is what follows the location: the branch's flags and cycles. */
static void annotate(struct stacks *stacks, struct stack_frame *frame, struct str text,
		     struct str notes)
{
	struct str flags = { 0 };

	*frame = *stacks_frame(stacks, str_between(text.ptr, notes.ptr - 1));
	frame->text = text;
	frame->is_branch = true;
	str_split(&notes, '`', &flags);
	frame->branch_flags = branches_parse_flags(flags);
	num_parse_u64(notes, &frame->branch_cycles);
}

static const struct stack_frame *stacks_frame(struct stacks *stacks, struct str text)
{
	bool added, in_kernel;
	struct stack_frame *frame = dict_put(&stacks->frames, text, &added);
	uint64_t address;

	if (!added)
		return frame;
	text = dict_key(&stacks->frames, frame);
	struct frame parts = frame_parse(text);
	struct str notes = parts.location;

	if (str_split(&notes, '`', &parts.location) && notes.ptr) {
		annotate(stacks, frame, text, notes);
		return frame;
	}
	if (frame_parse_raw(text, &address, &in_kernel)) {
		parts = (struct frame){ .flags = in_kernel ? FRAME_KERNEL : 0 };
		stacks->has_raw_frames = true;
	}
	*frame = (struct stack_frame){
		.text = text,
		.dso = as_column(stacks, parts.dso),
		.sym = as_column(stacks, parts.sym),
		.location = as_column(stacks, parts.location),
		.place = frame,
		.function = frame,
		.flags = parts.flags,
		.matches = match_patterns(stacks->rules, parts.sym),
		.is_marker = str_is(text, STREAM_TRUNCATED),
	};
	if (parts.location.len) {
		struct str bare = str_between(text.ptr, parts.location.ptr - 1);

		bare.len -= str_ends(bare, "`");
		frame->function = stacks_frame(stacks, bare);
		stacks->has_locations = true;
	}
	return frame;
}

/* The end of text that holds its count innermost frames. */
static struct str innermost(struct str text, size_t count)
{
	const char *cut = text.ptr + text.len;

	while (count-- && cut)
		cut = memrchr(text.ptr, ';', (size_t)(cut - text.ptr));
	return cut ? str_between(cut + 1, text.ptr + text.len) : text;
}

static bool split_frames(struct stacks *stacks, struct str text, struct trail *trail)
{
	size_t max_frames = stacks->rules->max_frames, done;
	struct str kept = max_frames < STREAM_MAX_FRAMES ? innermost(text, max_frames) : text;

	stacks->scratch.count = 0;
	if (!text.len)
		return true;
	if (kept.len < text.len)
		array_push(&stacks->scratch, stacks_frame(stacks, STR(STREAM_TRUNCATED)));
	if (!trail_follow(trail, kept, &done))
		return false;
	for (; done < trail->marks.count; done++)
		trail->marks.items[done].pointer =
			(void *)stacks_frame(stacks, trail_frame(trail, done));
	array_each(mark, &trail->marks)
		array_push(&stacks->scratch, mark->pointer);
	return true;
}

/* Judges the frames in scratch, and cuts off the callees that are ignored. */
static struct stacks_match judge(struct stacks *stacks)
{
	const struct stack_rules *rules = stacks->rules;
	size_t whole_count = stacks->scratch.count;
	struct stacks_match match = { 0 };
	unsigned matches = 0;

	for (size_t i = 0; i < whole_count; i++) {
		const struct stack_frame *frame = stacks->scratch.items[i];

		matches |= frame->matches;
		if (frame->matches >> PATTERN_PARENT & 1)
			match.parent = frame;
		if (frame->matches >> PATTERN_CALLEES & 1 && !match.heir && i + 1 < whole_count) {
			match.heir = frame;
			stacks->scratch.count = i + 1;
		}
	}
	match.dropped = (rules->patterns[PATTERN_FOCUS] && !(matches >> PATTERN_FOCUS & 1)) ||
			matches >> PATTERN_IGNORE & 1 || (rules->exclude_other && !match.parent);
	return match;
}

static struct stack *intern_frames(struct stacks *stacks)
{
	size_t count = stacks->scratch.count;
	struct str key = { (const char *)stacks->scratch.items,
			   count * sizeof *stacks->scratch.items };
	struct stack *stack = dict_put(&stacks->stacks, key, NULL);

	/* The dict's copy of the key follows the value, so it is aligned as that is. */
	stack->frames = (const void *)dict_key(&stacks->stacks, stack).ptr;
	stack->count = count;
	return stack;
}

/* Stacks are known again by a 128-bit digest. Their text would take ten times the memory of their
 * frames, and comparing it would miss the cache on every sample. */
const struct stacks_match *stacks_intern(struct stacks *stacks, struct str text, struct str tid)
{
	XXH128_hash_t digest = XXH3_128bits(text.ptr, text.len);

	if (stacks->by_digest.values.count == MOST_DIGESTS)
		dict_free(&stacks->by_digest);
	struct stacks_match *match =
		dict_put(&stacks->by_digest, (struct str){ (char *)&digest, sizeof digest }, NULL);

	if (match->stack)
		return match;
	if (!split_frames(stacks, text, &stacks->trails[trail_number(tid)]))
		return NULL;
	*match = judge(stacks);
	match->stack = intern_frames(stacks);
	return match;
}

struct stack *stacks_copy(struct stacks *stacks, const struct stack *stack)
{
	stacks->scratch.count = 0;
	for (size_t i = 0; i < stack->count; i++)
		array_push(&stacks->scratch, stacks_frame(stacks, stack->frames[i]->text));
	return intern_frames(stacks);
}

uint32_t stack_number(const struct stack *stack)
{
	return dict_index(stack);
}

struct str stacks_parent_name(const struct stacks_match *match)
{
	return match->parent ? match->parent->sym : STR("[other]");
}

void stacks_spell(const struct stack *stack, struct buf *out)
{
	for (size_t i = 0; i < stack->count; i++) {
		if (i)
			buf_add_char(out, ';');
		buf_add(out, stack->frames[i]->text);
	}
}

struct str stack_frame_value(const struct stack_frame *frame, enum key_role role)
{
	switch (role) {
	case KEY_DSO:
		return frame->dso;
	case KEY_SYM:
		return frame->sym;
	case KEY_MODE:
		return frame->flags & FRAME_KERNEL ? STR("k") : STR("u");
	case KEY_LOCATION:
		return frame->location;
	default:
		return STR("");
	}
}
