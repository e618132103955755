#include "record/callstack.h"

#include "base/cursor.h"
#include "stream/frame.h"

struct chain {
	struct str kernel, user;
	bool full; /* the kernel stopped at its limit, so there may have been more */
};

static bool in_kernel(const struct record *record)
{
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

	return mode == PERF_RECORD_MISC_KERNEL || mode == PERF_RECORD_MISC_GUEST_KERNEL;
}

static struct chain split_chain(const struct record *record, const struct perf_event_attr *attr)
{
	struct chain chain = { 0 };
	struct cursor at = cursor_over(record->sample.chain);
	/* Recorders that unwind for themselves may leave out the first mark. */
	struct str *part = in_kernel(record) ? &chain.kernel : &chain.user;
	size_t count = 0;

	if (at.left)
		part->ptr = at.at;
	while (at.left) {
		uint64_t entry = cursor_u64(&at);

		if (entry < (uint64_t)PERF_CONTEXT_MAX) {
			count++;
			if (part)
				part->len += sizeof entry;
			continue;
		}
		if (entry == (uint64_t)PERF_CONTEXT_KERNEL ||
		    entry == (uint64_t)PERF_CONTEXT_GUEST_KERNEL)
			part = &chain.kernel;
		else if (entry == (uint64_t)PERF_CONTEXT_USER ||
			 entry == (uint64_t)PERF_CONTEXT_GUEST_USER)
			part = &chain.user;
		else
			part = NULL;
		if (part)
			*part = (struct str){ at.at, 0 };
	}
	chain.full = count == (size_t)(attr->sample_max_stack ?: PERF_MAX_STACK_DEPTH);
	return chain;
}

static void add_chain(struct callstack *stack, struct str chain, size_t limit)
{
	size_t first = stack->count;

	for (struct cursor at = cursor_over(chain); at.left; stack->count++) {
		if (stack->count == limit) {
			stack->truncated = true;
			return;
		}
		uint64_t address = cursor_u64(&at);

		/* A return address may be the first byte of the next function, or line. */
		stack->frames[stack->count] = address - (stack->count > first && address);
	}
}

static void add_unwound(struct callstack *stack, const struct record *record,
			const struct perf_event_attr *attr, struct str user_chain,
			const struct callstack_source *source)
{
	struct unwind_sample sample = { source->arch,		record->sample.regs_abi,
					attr->sample_regs_user, record->sample.regs,
					record->sample.stack,	user_chain };
	struct unwind_result result =
		unwind_stack(&sample, source->locate, source->context, stack->frames + stack->count,
			     source->limit - stack->count);

	stack->count += result.count;
	stack->truncated |= result.truncated;
}

/* A call's own address needs no adjusting. */
static void add_calls(struct callstack *stack, const struct record *record, struct str user_chain,
		      const struct callstack_source *source)
{
	const struct open_calls *calls = source->calls;
	struct cursor chain = cursor_over(user_chain);
	uint64_t innermost = in_kernel(record) ? cursor_u64(&chain) : record->sample.ip;

	if (!innermost && calls->count)
		innermost = calls->items[0].to;
	for (size_t i = 0; innermost && i <= calls->count && !stack->truncated; i++) {
		stack->truncated = stack->count == source->limit;
		if (!stack->truncated)
			stack->frames[stack->count++] = i ? calls->items[i - 1].from : innermost;
	}
	stack->truncated |= calls->truncated;
}

void callstack_build(struct callstack *stack, const struct record *record,
		     const struct perf_event_attr *attr, const struct callstack_source *source)
{
	struct chain chain = split_chain(record, attr);

	stack->count = 0;
	stack->truncated = false;
	add_chain(stack, chain.kernel, source->limit);
	stack->kernel_count = stack->count;
	if (source->calls) {
		add_calls(stack, record, chain.user, source);
	} else if (attr->sample_type & PERF_SAMPLE_STACK_USER && record->sample.regs.len) {
		add_unwound(stack, record, attr, chain.user, source);
	} else {
		add_chain(stack, chain.user, source->limit);
		stack->truncated |= chain.full;
	}
	if (!stack->count) {
		stack->frames[stack->count++] = record->sample.ip;
		stack->kernel_count = in_kernel(record);
	}
}

void callstack_write(const struct callstack *stack, struct buf *out)
{
	if (stack->truncated)
		buf_add(out, STR(STREAM_TRUNCATED ";"));
	char *at = buf_reserve(out, stack->count * (FRAME_RAW_ROOM + 1));

	for (size_t i = stack->count; i--;) {
		at = frame_put_raw(at, stack->frames[i], i < stack->kernel_count);
		if (i)
			*at++ = ';';
	}
	buf_end_at(out, at);
}
