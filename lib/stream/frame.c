#include "stream/frame.h"

#include "base/num.h"
#include "stream/escape.h"

/* In the order of enum frame_flag's bits. */
static const char flag_letters[] = "kji";

bool frame_parse_raw(struct str text, uint64_t *address, bool *in_kernel)
{
	*in_kernel = str_ends(text, "`k");
	text.len -= *in_kernel ? 2 : 0;
	return str_starts(text, "0x") && num_parse_hex(text, address);
}

void frame_write(struct buf *out, const struct frame *frame)
{
	escape_frame_part(out, frame->dso);
	buf_add_char(out, '`');
	escape_frame_part(out, frame->sym);
	if (frame->flags || frame->location.len)
		buf_add_char(out, '`');
	for (unsigned bit = 0; flag_letters[bit]; bit++)
		if (frame->flags >> bit & 1)
			buf_add_char(out, flag_letters[bit]);
	if (frame->location.len) {
		buf_add_char(out, '`');
		escape_frame_part(out, frame->location);
	}
}

struct frame frame_parse(struct str text)
{
	struct frame frame = { 0 };
	struct str flags = { 0 };

	str_split(&text, '`', &frame.dso);
	if (!str_split(&text, '`', &frame.sym))
		return (struct frame){ .sym = frame.dso };
	str_split(&text, '`', &flags);
	for (unsigned bit = 0; flags.len && flag_letters[bit]; bit++)
		if (memchr(flags.ptr, flag_letters[bit], flags.len))
			frame.flags |= 1u << bit;
	frame.location = text;
	return frame;
}
