/* The frames in a stack value, which str_split(&stack, ';', &frame) yields outermost first. */
#pragma once
#include "base/buf.h"
#include "base/digits.h"

enum frame_flag { FRAME_KERNEL = 1, FRAME_JIT = 2, FRAME_INLINED = 4 };

/* A named frame. [truncated] and other bare words have only sym. */
struct frame {
	struct str dso, sym, location;
	unsigned flags;
};

enum { FRAME_RAW_ROOM = DIGITS_ROOM + 2 };

/* Returns the end of what it wrote. */
static inline char *frame_put_raw(char at[static FRAME_RAW_ROOM], uint64_t address, bool in_kernel)
{
	at = digits_put_hex(at, address);
	return in_kernel ? mempcpy(at, "`k", 2) : at;
}
/* False for anything but a raw frame. */
bool frame_parse_raw(struct str text, uint64_t *address, bool *in_kernel);

/* Takes the parts as raw bytes. */
void frame_write(struct buf *out, const struct frame *frame);
/* Gives the parts as the stack spells them: see escape_frame_part. */
struct frame frame_parse(struct str text);
