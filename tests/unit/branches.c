/* Branch records and memory fields that none of our machines or recordings give. */
#include "record/branches.h"

#include <sys/param.h>

#include "record/words.h"
#include "unit.h"

#define MEM(field, value) PERF_MEM_S(field, value)
#define HOPS(count) ((uint64_t)(count) << 43)

enum { DEPTH = 4 };

static void check_words(void (*spell)(struct buf *, uint64_t), uint64_t bits, const char *expected)
{
	SCOPED(buf_free) struct buf out = { 0 };

	spell(&out, bits);
	assert_string_equal(buf_text(&out), expected);
}

TEST(stores_and_remote_loads_are_told_in_words)
{
	uint64_t store = MEM(OP, STORE) | MEM(LVL, L1), hit = MEM(LVL, HIT);

	check_words(words_memory_level, 0, "N/A");
	check_words(words_memory_level, MEM(LVL, NA) | MEM(LVLNUM, NA), "N/A");
	check_words(words_memory_level, store | hit, "L1 hit");
	check_words(words_memory_level, store | MEM(LVL, MISS), "L1 miss");
	check_words(words_memory_level, MEM(LVL, L2) | MEM(LVL, L3) | hit, "L2 or L3 hit");
	check_words(words_memory_level, MEM(LVL, REM_RAM2) | hit, "Remote RAM (2 hops) hit");
	check_words(words_memory_level, MEM(LVLNUM, RAM) | MEM(REMOTE, REMOTE) | HOPS(3) | hit,
		    "Remote RAM (another socket) hit");
	check_words(words_memory_level, MEM(LVLNUM, PMEM) | hit, "PMEM hit");
	check_words(words_tlb, MEM(TLB, L1) | MEM(TLB, L2) | MEM(TLB, HIT), "L1 or L2 hit");
	check_words(words_tlb, MEM(TLB, NA), "N/A");
	check_words(words_snoop, MEM(SNOOP, HITM), "HitM");
	check_words(words_snoop, MEM(SNOOPX, FWD), "Fwd");
	check_words(words_snoop, MEM(SNOOP, NA), "N/A");
	check_words(words_locked, store, "No");
	check_words(words_locked, MEM(LOCK, LOCKED), "Yes");
	check_words(words_locked, MEM(LOCK, NA), "N/A");
}

TEST(transactions_and_aborts_are_told_in_words)
{
	check_words(words_transaction, 0, "none");
	check_words(words_transaction, PERF_TXN_TRANSACTION | PERF_TXN_ASYNC | PERF_TXN_CONFLICT,
		    "transaction async conflict");
	check_words(words_transaction,
		    PERF_TXN_ELISION | PERF_TXN_SYNC | UINT64_C(0xff) << PERF_TXN_ABORT_SHIFT,
		    "elision sync abort:0xff");
}

TEST(a_branch_keeps_its_flags_and_an_empty_entry_is_none)
{
	static const struct perf_branch_entry entries[] = {
		{ 0 },
		{ 0x10, 0x20, .mispred = 1, .in_tx = 1, .cycles = 65535 },
		{ 0x30, UINT64_C(0xffffffff81000000), .predicted = 1, .abort = 1 },
		{ 0 },
	};
	SCOPED(buf_free) struct buf out = { 0 };

	branches_write(&out, &(struct record_sample){
				     .branches = { (const char *)entries, sizeof entries } });
	assert_string_equal(buf_text(&out), "0x10`0x20`mx`65535;0x30`0xffffffff81000000`pat`0");
}

/* Samples a thread in which these calls are open, one letter each and the outermost first, of
 * which the hardware still has the last few. Gives the result in that form, after a ? if cut. */
static const char *sample(struct open_calls *calls, const char *open, bool stitch)
{
	static char text[64];
	struct perf_branch_entry entries[DEPTH];
	size_t depth = strlen(open), count = MIN(depth, DEPTH);
	char *at = text;

	for (size_t i = 0; i < count; i++)
		entries[i] = (struct perf_branch_entry){ (uint64_t)open[depth - 1 - i], 1 };
	branches_take_calls(
		calls,
		&(struct record_sample){ .branches = { (char *)entries, count * sizeof *entries },
					 .branch_index = depth % DEPTH },
		DEPTH, stitch);
	if (calls->truncated)
		*at++ = '?';
	for (size_t i = calls->count; i--;)
		*at++ = (char)calls->items[i].from;
	*at = '\0';
	return text;
}

TEST(a_full_call_stack_is_stitched_where_it_overlaps_the_last)
{
	struct open_calls calls = { 0 };

	assert_string_equal(sample(&calls, "abc", true), "abc");
	assert_string_equal(sample(&calls, "abcde", true), "abcde");
	assert_string_equal(sample(&calls, "abcdefg", true), "abcdefg");
	assert_string_equal(sample(&calls, "abcdexy", true), "abcdexy");
	assert_string_equal(sample(&calls, "abcdexy", false), "?dexy");
	/* Nothing in common; and what is stitched to a cut stack is cut too. */
	assert_string_equal(sample(&calls, "pqrstuv", true), "?stuv");
	assert_string_equal(sample(&calls, "pqrstuvw", true), "?stuvw");
	assert_string_equal(sample(&calls, "ab", true), "ab");
	/* Exactly full looks the same as overflowed. */
	assert_string_equal(sample(&calls, "mnop", true), "?mnop");
	array_free(&calls);
}

RUN_TESTS(cmocka_unit_test(stores_and_remote_loads_are_told_in_words),
	  cmocka_unit_test(transactions_and_aborts_are_told_in_words),
	  cmocka_unit_test(a_branch_keeps_its_flags_and_an_empty_entry_is_none),
	  cmocka_unit_test(a_full_call_stack_is_stitched_where_it_overlaps_the_last))
