/* The frames in a stack value, which str_split(&stack, ';', &frame) yields outermost first. */
#pragma once
#include "base/buf.h"

enum frame_flag { FRAME_KERNEL = 1, FRAME_JIT = 2, FRAME_INLINED = 4 };

/* A named frame. [truncated] and other bare words have only sym. */
struct frame {
	struct str dso, sym, location;
	unsigned flags;
};

void frame_write_raw(struct buf *out, uint64_t address, bool in_kernel);
/* False for anything but a raw frame. */
bool frame_parse_raw(struct str text, uint64_t *address, bool *in_kernel);

/* Takes the parts as raw bytes. */
void frame_write(struct buf *out, const struct frame *frame);
/* Gives the parts as the stack spells them: see escape_frame_part. */
struct frame frame_parse(struct str text);
