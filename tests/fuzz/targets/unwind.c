/* Registers, a frame-pointer chain and a stack, and then the ELF file whose CFI unwinds them. */
#include "unwind/unwind.h"

#include <linux/perf_event.h>

#include "../fuzz.h"
#include "base/cursor.h"
#include "unwind/rule.h"

static bool locate(void *context, uint64_t address, struct unwind_mapping *mapping)
{
	uint64_t start = address / FUZZ_MAPPED * FUZZ_MAPPED;

	/* The file, and then generated code. */
	*mapping = (struct unwind_mapping){ start, start + FUZZ_MAPPED, 0,
					    start == FUZZ_BASE ? context : NULL };
	return start == FUZZ_BASE || start == FUZZ_BASE + FUZZ_MAPPED;
}

void fuzz(struct str input)
{
	struct cursor at = cursor_over(input);
	struct unwind_sample sample = { .abi = PERF_SAMPLE_REGS_ABI_64 };
	uint64_t frames[32];

	sample.register_mask = cursor_u64(&at);
	sample.registers = cursor_array(&at, __builtin_popcountll(sample.register_mask), 8);
	sample.chain = cursor_array(&at, cursor_u8(&at), 8);
	sample.stack = cursor_bytes(&at, cursor_u16(&at));
	if (at.overrun)
		return;
	AUTO_CLOSE int fd = fuzz_file(cursor_bytes(&at, at.left));
	struct cfi *cfi = cfi_open(fd);

	for (sample.arch = UNWIND_X86_64; sample.arch <= UNWIND_ARM64; sample.arch++) {
		struct unwind_result result =
			unwind_stack(&sample, locate, cfi, frames, COUNT_OF(frames));

		assert(result.count <= COUNT_OF(frames));
		for (uint64_t offset = 0; cfi && offset < 1024; offset += 13)
			cfi_rule(cfi, sample.arch, offset);
	}
	cfi_close(cfi);
}
