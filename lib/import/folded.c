/* Folded stacks: on each line, frames from the outermost joined by ";", a space and a weight. */
#include "base/num.h"
#include "import/named.h"

static struct frame parse_frame(struct str text)
{
	struct frame frame = { STR(STREAM_UNKNOWN) };

	if (str_ends(text, "_[k]"))
		frame = (struct frame){ STR(STREAM_KERNEL_DSO), .flags = FRAME_KERNEL };
	else if (str_ends(text, "_[j]"))
		frame = (struct frame){ STR("[jit]"), .flags = FRAME_JIT };
	else if (str_ends(text, "_[i]"))
		frame.flags = FRAME_INLINED;
	text.len -= frame.flags ? strlen("_[k]") : 0;
	frame.sym = text.len ? text : STR(STREAM_UNKNOWN);
	return frame;
}

static void parse_stack(struct named_sample *sample, struct str stack)
{
	sample->frames.count = 0;
	sample->truncated = str_skip(&stack, STREAM_TRUNCATED ";");
	for (const char *end = stack.ptr + stack.len, *cut; end; end = cut) {
		cut = memrchr(stack.ptr, ';', end - stack.ptr);
		array_push(&sample->frames, (struct named_frame){ parse_frame(
						    str_between(cut ? cut + 1 : stack.ptr, end)) });
	}
}

/* The last word of a trimmed line. */
static struct str weight_of(struct str line)
{
	const char *end = line.ptr + line.len, *start = end;

	while (start > line.ptr && start[-1] != ' ' && start[-1] != '\t')
		start--;
	return str_between(start, end);
}

bool import_folded(const struct import *import, struct err *err)
{
	struct named named = { import };
	struct named_sample sample = { .event = STR("folded"), .has_stack = true };

	for (struct str line; named_next_line(&named, &line);) {
		if (!(line = str_trim(line)).len)
			continue;
		struct str weight = weight_of(line);
		double real;

		if (num_parse_u64(weight, &sample.period) && !str_starts(line, "# ")) {
			parse_stack(&sample, str_trim(str_between(line.ptr, weight.ptr)));
			if (sample.period)
				named_write(&named, &sample);
		} else if (!str_starts(line, "#")) {
			named_fail(&named,
				   num_parse_real(weight, &real)
					   ? "a weight must be a whole number from 0 to 2^64-1"
					   : "expected a folded stack, as in \"main;work 12\"");
		}
	}
	array_free(&sample.frames);
	return named_finish(&named, err);
}
