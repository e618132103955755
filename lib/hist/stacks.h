/* The distinct stacks of a profile, each cut up and judged once. A zeroed set is not ready: use
 * stacks_init. Stacks and frames live until stacks_free. */
#pragma once
#include <regex.h>

#include "base/dict.h"
#include "hist/keys.h"
#include "stream/frame.h"
#include "stream/trail.h"

/* Patterns are matched against a frame's function name. */
enum stack_pattern { PATTERN_FOCUS, PATTERN_IGNORE, PATTERN_PARENT, PATTERN_CALLEES, PATTERNS };

struct stack_rules {
	regex_t *patterns[PATTERNS]; /* NULL where there is none */
	size_t max_frames;
	bool exclude_other; /* drop the stacks that have no parent */
};

struct stack_frame {
	struct str text; /* as the stack spells it */
	struct str dso, sym, location; /* as columns spell them */
	/* The same without what it says of a branch; may be itself. */
	const struct stack_frame *place;
	const struct stack_frame *function; /* the same without its location; may be itself */
	unsigned flags; /* enum frame_flag */
	unsigned matches; /* a bit for each stack_pattern */
	bool is_branch; /* a branch was taken from it: see branches_write_frames */
	unsigned branch_flags;
	uint64_t branch_cycles;
	bool is_marker; /* [truncated], which is no function */
};

struct stack {
	const struct stack_frame *const *frames; /* the outermost first */
	size_t count;
	struct hist_path *last_path; /* for the hist: most stacks have only one */
};

/* What the rules make of a value of the stack column. */
struct stacks_match {
	struct stack *stack;
	const struct stack_frame *parent; /* the innermost that matches PATTERN_PARENT, or NULL */
	/* The frame that takes the sample because its callees are ignored, or NULL. */
	const struct stack_frame *heir;
	bool dropped; /* by the rules */
};

struct stacks {
	const struct stack_rules *rules; /* borrowed */
	struct dict frames; /* by text */
	struct dict stacks; /* by their frames */
	struct dict by_digest;
	struct trail trails[TRAILS]; /* each mark points to its frame */
	ARRAY(const struct stack_frame *) scratch;
	bool has_locations, has_raw_frames;
};

void stacks_init(struct stacks *stacks, const struct stack_rules *rules);
void stacks_free(struct stacks *stacks);
/* Valid until the next call. NULL if there are too many frames. tid only helps speed. */
const struct stacks_match *stacks_intern(struct stacks *stacks, struct str text, struct str tid);
/* A stack of another set, as a member of this one. */
struct stack *stacks_copy(struct stacks *stacks, const struct stack *stack);
/* Appends a part of a frame as a column spells it. */
void stacks_respell(struct buf *out, struct str part);
/* Its place among all stacks. */
uint32_t stack_number(const struct stack *stack);
/* The value of the key parent. */
struct str stacks_parent_name(const struct stacks_match *match);
void stacks_spell(const struct stack *stack, struct buf *out);
/* A frame's value for a key of any role but KEY_OF_SAMPLE. */
struct str stack_frame_value(const struct stack_frame *frame, enum key_role role);
