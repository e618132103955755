#include "render/folded.h"

#include "render/text.h"

static void add_weight(struct buf *out, profile_weight weight)
{
	buf_add_char(out, ' ');
	if (weight < 0x1p64L && weight == (uint64_t)weight)
		buf_add_u64(out, (uint64_t)weight);
	else
		text_add_decimal(out, (double)weight, 3);
}

void folded_write(const struct profile *profile, const struct profile_stack *stack, struct buf *out)
{
	if (profile->events.values.count > 1) {
		buf_add(out, stack->event->name);
		buf_add_char(out, ';');
	}
	for (uint32_t i = 0; i < stack->count; i++) {
		if (i)
			buf_add_char(out, ';');
		buf_add(out, stack->frames[i]->name);
	}
	if (profile->is_diff)
		add_weight(out, stack->base_weight);
	add_weight(out, stack->weight);
	buf_add_char(out, '\n');
}
