#include "record/words.h"

#include <linux/perf_event.h>

#include "base/mem.h"

/* Newer than the oldest supported kernel headers. */
enum { HOPS_SHIFT = 43, LEVEL_NUMBER_NONE = 15 };

static uint64_t field(uint64_t value, int shift, int bits)
{
	return value >> shift & ((UINT64_C(1) << bits) - 1);
}

/* Returns whether it wrote any. */
static bool add_names(struct buf *out, uint64_t bits, const char *const names[], size_t count,
		      const char *joint)
{
	size_t start = out->len;

	for (size_t bit = 0; bit < count; bit++) {
		if (!(bits >> bit & 1) || !names[bit])
			continue;
		buf_add_text(out, out->len > start ? joint : "");
		buf_add_text(out, names[bit]);
	}
	return out->len > start;
}

/* The level and TLB fields share their first three bits: unknown, hit and miss. */
static void add_outcome(struct buf *out, bool named, uint64_t bits)
{
	if (!named)
		buf_add_text(out, "N/A");
	if (bits & PERF_MEM_LVL_HIT)
		buf_add_text(out, " hit");
	if (bits & PERF_MEM_LVL_MISS)
		buf_add_text(out, " miss");
}

void words_memory_level(struct buf *out, uint64_t data_src)
{
	static const char *const by_bit[] = {
		[3] = "L1",
		"LFB",
		"L2",
		"L3",
		"Local RAM",
		"Remote RAM (1 hop)",
		"Remote RAM (2 hops)",
		"Remote cache (1 hop)",
		"Remote cache (2 hops)",
		"I/O",
		"Uncached",
	};
	static const char *const by_number[LEVEL_NUMBER_NONE + 1] = {
		[1] = "L1",
		"L2",
		"L3",
		"L4",
		"L2 miss buffer",
		"Memory-side cache",
		[8] = "Uncached",
		"CXL",
		"I/O",
		"Any cache",
		"LFB",
		"RAM",
		"PMEM",
	};
	static const char *const hops[8] = { [1] = "core", "node", "socket", "board" };
	uint64_t bits = field(data_src, PERF_MEM_LVL_SHIFT, 14);
	const char *numbered = by_number[field(data_src, PERF_MEM_LVLNUM_SHIFT, 4)];
	const char *hop = hops[field(data_src, HOPS_SHIFT, 3)];

	/* Kernels fill the numbered level where they can, and the older bits beside it. */
	if (numbered) {
		buf_add_text(out, field(data_src, PERF_MEM_REMOTE_SHIFT, 1) ? "Remote " : "");
		buf_add_text(out, numbered);
		if (hop)
			buf_printf(out, " (another %s)", hop);
	}
	add_outcome(out, numbered || add_names(out, bits, by_bit, COUNT_OF(by_bit), " or "), bits);
}

void words_tlb(struct buf *out, uint64_t data_src)
{
	static const char *const names[] = { [3] = "L1", "L2", "Walker", "Fault" };
	uint64_t bits = field(data_src, PERF_MEM_TLB_SHIFT, 7);

	add_outcome(out, add_names(out, bits, names, COUNT_OF(names), " or "), bits);
}

void words_snoop(struct buf *out, uint64_t data_src)
{
	static const char *const names[] = { [1] = "None", "Hit", "Miss", "HitM", "Fwd", "Peer" };
	uint64_t bits = field(data_src, PERF_MEM_SNOOP_SHIFT, 5) |
			field(data_src, PERF_MEM_SNOOPX_SHIFT, 2) << 5;

	add_outcome(out, add_names(out, bits, names, COUNT_OF(names), " or "), 0);
}

void words_locked(struct buf *out, uint64_t data_src)
{
	uint64_t bits = field(data_src, PERF_MEM_LOCK_SHIFT, 2);

	buf_add_text(out, !data_src || bits & PERF_MEM_LOCK_NA ? "N/A" : bits ? "Yes" : "No");
}

void words_transaction(struct buf *out, uint64_t transaction)
{
	static const char *const names[] = {
		"elision", "transaction", "sync",	    "async",
		"retry",   "conflict",	  "write-capacity", "read-capacity",
	};
	bool named = add_names(out, transaction, names, COUNT_OF(names), " ");

	if (transaction >> PERF_TXN_ABORT_SHIFT) {
		buf_add_text(out, named ? " abort:" : "abort:");
		buf_add_hex(out, transaction >> PERF_TXN_ABORT_SHIFT);
	} else if (!named) {
		buf_add_text(out, "none");
	}
}
