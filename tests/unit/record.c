#include "record/record.h"

#include <sys/sysmacros.h>

#include "base/cursor.h"
#include "records.h"
#include "unit.h"

enum {
	FORMAT_LOST = 1 << 4,
	MMAP_BUILD_ID = 1 << 14,
	BRANCH_HW_INDEX = 1 << 17,
	BRANCH_COUNTERS = 1 << 19,
	SAMPLE_CGROUP = 1 << 21,
	SAMPLE_WEIGHT_STRUCT = 1 << 24,
};

/* Every field up to the physical address, and the cgroup. */
static const struct perf_event_attr everything = {
	.sample_type = ((PERF_SAMPLE_PHYS_ADDR << 1) - 1) | SAMPLE_CGROUP,
	.read_format =
		PERF_FORMAT_GROUP | PERF_FORMAT_ID | PERF_FORMAT_TOTAL_TIME_ENABLED | FORMAT_LOST,
	.branch_sample_type = BRANCH_HW_INDEX | BRANCH_COUNTERS,
	.sample_regs_user = 0x31,
	.sample_regs_intr = 0x6,
	.sample_id_all = 1,
};

static const struct perf_event_attr timed = { .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
					      .sample_period = 1000,
					      .sample_id_all = 1 };

static uint64_t first_word(struct str bytes)
{
	struct cursor at = cursor_over(bytes);

	return cursor_u64(&at);
}

static struct str full_sample(struct buf *buf, uint16_t mode)
{
	size_t start = begin_record(buf, PERF_RECORD_SAMPLE, mode);

	ADD_WORDS(buf, 7, 0x401000, PAIR(10, 11), 5000, 0xdada, 7, 8, 3, 250);
	ADD_WORDS(buf, 2, 900, 100, 7, 0, 200, 9, 0); /* two counters */
	ADD_WORDS(buf, 2, 0x401000, 0x402000); /* the chain */
	ADD_WORDS(buf, PAIR(12, 0x64636261), 0); /* raw */
	ADD_WORDS(buf, 1, 31, 0xf0, 0xf1, 1, 99); /* a branch, with its index and counters */
	ADD_WORDS(buf, PERF_SAMPLE_REGS_ABI_64, 0xa0, 0xa4, 0xa5);
	ADD_WORDS(buf, 24, 0x51, 0x52, 0x53, 16); /* a stack, two thirds full */
	ADD_WORDS(buf, 77, 0x142, 6); /* weight, data source, transaction */
	ADD_WORDS(buf, PERF_SAMPLE_REGS_ABI_64, 0xb1, 0xb2, 0x9000, 4242);
	return end_record(buf, start);
}

TEST(every_field_of_a_sample_is_found)
{
	SCOPED(buf_free) struct buf buf = { 0 };
	struct record record;
	struct record_sample *sample = &record.sample;
	uint64_t id, count;

	/* At an odd address, as in a compressed recording. */
	buf_add_char(&buf, 0);
	assert_true(record_decode(&everything, full_sample(&buf, PERF_RECORD_MISC_USER), &record));
	assert_true(record.id == 7 && record.pid == 10 && record.tid == 11 && record.cpu == 3);
	assert_true(record.has_time && record.has_cpu && record.time_ns == 5000);
	assert_true(sample->ip == 0x401000 && sample->addr == 0xdada && sample->period == 250);
	assert_true(record_next_value(&everything, &sample->values, &id, &count));
	assert_true(id == 7 && count == 100);
	assert_true(record_next_value(&everything, &sample->values, &id, &count));
	assert_true(id == 9 && count == 200);
	assert_false(record_next_value(&everything, &sample->values, &id, &count));
	assert_true(sample->chain.len == 16 && first_word(sample->chain) == 0x401000);
	assert_true(sample->raw.len == 12 && str_starts(sample->raw, "abcd"));
	assert_true(sample->branches.len == 24 && first_word(sample->branches) == 0xf0);
	assert_int_equal(sample->branch_index, 31);
	assert_true(sample->regs.len == 24 && first_word(sample->regs) == 0xa0);
	assert_true(sample->stack.len == 16 && first_word(sample->stack) == 0x51);
	assert_true(sample->weight == 77 && sample->data_src == 0x142 && sample->transaction == 6);
	assert_int_equal(sample->cgroup, 4242);
}

TEST(every_mode_is_kept)
{
	for (uint16_t mode = 0; mode <= PERF_RECORD_MISC_GUEST_USER; mode++) {
		SCOPED(buf_free) struct buf buf = { 0 };
		struct record record;

		assert_true(record_decode(&everything, full_sample(&buf, mode), &record));
		assert_int_equal(record.misc, mode);
	}
}

TEST(a_sample_that_is_cut_anywhere_is_refused)
{
	SCOPED(buf_free) struct buf buf = { 0 };
	struct str whole = full_sample(&buf, PERF_RECORD_MISC_USER);
	struct record record;

	for (size_t len = 1; len < whole.len; len++) {
		AUTO_FREE char *exact = memcpy(xmalloc(len), whole.ptr, len);

		assert_false(record_decode(&everything, (struct str){ exact, len }, &record));
	}
}

TEST(a_count_that_overflows_is_refused)
{
	SCOPED(buf_free) struct buf buf = { 0 };
	struct perf_event_attr attr = { .sample_type = PERF_SAMPLE_CALLCHAIN };
	struct record record;

	assert_false(record_decode(
		&attr, ADD_RECORD(&buf, PERF_RECORD_SAMPLE, 0, (UINT64_C(1) << 61) + 1, 5),
		&record));
}

TEST(missing_fields_have_their_defaults)
{
	SCOPED(buf_free) struct buf buf = { 0 };
	struct perf_event_attr attr = { .sample_type = PERF_SAMPLE_IP, .sample_period = 1000 };
	struct record record;

	assert_true(record_decode(&attr, ADD_RECORD(&buf, PERF_RECORD_SAMPLE, 0, 5), &record));
	assert_true(record.pid == -1 && record.tid == -1 && !record.has_time && !record.has_cpu);
	assert_true(record.sample.period == 1000 && record.sample.branch_index == UINT64_MAX);
}

TEST(a_kernel_thread_has_no_registers_and_no_stack)
{
	SCOPED(buf_free) struct buf buf = { 0 };
	struct perf_event_attr attr = { .sample_type = PERF_SAMPLE_REGS_USER |
						       PERF_SAMPLE_STACK_USER |
						       SAMPLE_WEIGHT_STRUCT,
					.sample_regs_user = 0xff };
	struct record record;

	assert_true(record_decode(
		&attr, ADD_RECORD(&buf, PERF_RECORD_SAMPLE, 0, 0, 0, PAIR(35, 0x20001)), &record));
	assert_true(!record.sample.regs.len && !record.sample.stack.len);
	assert_int_equal(record.sample.weight, 35);
}

TEST(a_lone_counter_has_its_times_before_its_id)
{
	SCOPED(buf_free) struct buf buf = { 0 };
	struct perf_event_attr attr = { .sample_type = PERF_SAMPLE_READ,
					.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED |
						       PERF_FORMAT_TOTAL_TIME_RUNNING |
						       PERF_FORMAT_ID };
	struct record record;
	uint64_t id, count;

	assert_true(record_decode(&attr, ADD_RECORD(&buf, PERF_RECORD_SAMPLE, 0, 500, 1, 2, 9),
				  &record));
	assert_true(record_next_value(&attr, &record.sample.values, &id, &count));
	assert_true(id == 9 && count == 500);
}

static struct record decode_mapping(struct buf *buf, uint16_t misc, uint64_t a, uint64_t b)
{
	size_t start = begin_record(buf, PERF_RECORD_MMAP2, misc);
	struct record record;

	ADD_WORDS(buf, PAIR(10, 11), 0x1000, 0x2000, 0x3000, a, b, 0, 0);
	add_padded(buf, "/bin/cat");
	ADD_WORDS(buf, PAIR(10, 12), 5000);
	assert_true(record_decode(&timed, end_record(buf, start), &record));
	assert_int_equal(record.type, PERF_RECORD_MMAP);
	assert_true(record.tid == 11 && record.running_tid == 12 && record.time_ns == 5000);
	assert_true(record.mmap.start == 0x1000 && record.mmap.size == 0x2000);
	assert_str(record.mmap.path, "/bin/cat");
	return record;
}

TEST(a_mapping_has_an_inode_or_a_build_id)
{
	SCOPED(buf_free) struct buf buf = { 0 };
	struct record_mmap map = decode_mapping(&buf, 0, PAIR(254, 1), 77).mmap;

	assert_true(map.device == makedev(254, 1) && map.inode == 77 && !map.build_id.len);
	assert_true(map.executable);
	map = decode_mapping(&buf, MMAP_BUILD_ID, PAIR(6, 0x64636261), 0x676665).mmap;
	assert_str(map.build_id, "abcdef");
	assert_int_equal(map.inode, 0);
	assert_int_equal(decode_mapping(&buf, MMAP_BUILD_ID, 255, 0).mmap.build_id.len, 20);
	assert_false(decode_mapping(&buf, PERF_RECORD_MISC_MMAP_DATA, 0, 0).mmap.executable);
}

TEST(other_records_are_decoded_and_refused_when_short)
{
	SCOPED(buf_free) struct buf buf = { 0 };
	struct perf_event_attr bare = { 0 };
	struct record record;

	assert_true(record_decode(
		&bare, ADD_RECORD(&buf, PERF_RECORD_FORK, 0, PAIR(1, 2), PAIR(3, 4), 0), &record));
	assert_true(record.pid == 1 && record.parent.pid == 2);
	assert_true(record.tid == 3 && record.parent.tid == 4);
	assert_true(record_decode(&bare, ADD_RECORD(&buf, PERF_RECORD_LOST, 0, 7, 40), &record));
	assert_true(record.id == 7 && record.lost == 40);
	assert_true(record_decode(&bare, ADD_RECORD(&buf, RECORD_CGROUP, 0, 7, 0x612f), &record));
	assert_int_equal(record.cgroup.id, 7);
	assert_str(record.cgroup.path, "/a");
	assert_true(record_decode(&bare,
				  ADD_RECORD(&buf, PERF_RECORD_NAMESPACES, 0, PAIR(1, 1), 7, 0, 0,
					     0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0xeffffffb),
				  &record));
	assert_true(record.cgroup_namespace.device == 4);
	assert_true(record.cgroup_namespace.inode == 0xeffffffb);
	assert_false(record_decode(&bare, ADD_RECORD(&buf, PERF_RECORD_MMAP, 0, 1, 2), &record));
	assert_false(record_decode(&timed, ADD_RECORD(&buf, PERF_RECORD_SWITCH, 0, 1), &record));
	assert_false(
		record_decode(&timed, ADD_RECORD(&buf, PERF_RECORD_LOST, 0, 1, 2, 3), &record));
}

TEST(peeks_agree_with_a_whole_decode)
{
	static const uint64_t fields[] = { PERF_SAMPLE_IDENTIFIER, PERF_SAMPLE_IP,
					   PERF_SAMPLE_TID,	   PERF_SAMPLE_TIME,
					   PERF_SAMPLE_ADDR,	   PERF_SAMPLE_ID,
					   PERF_SAMPLE_STREAM_ID,  PERF_SAMPLE_CPU };
	SCOPED(buf_free) struct buf buf = { 0 };

	for (unsigned choice = 0; choice < 2 << COUNT_OF(fields); choice++) {
		struct perf_event_attr attr = { .sample_id_all = 1 };
		uint32_t type = choice & 1 ? PERF_RECORD_SAMPLE : PERF_RECORD_SWITCH;
		struct str bytes = ADD_RECORD(&buf, type, 0, 1, 2, 3, 4, 5, 6, 7, 8);
		uint64_t id = 0, time_ns = 0;
		struct record record;

		for (size_t i = 0; i < COUNT_OF(fields); i++)
			attr.sample_type |= choice >> (i + 1) & 1 ? fields[i] : 0;
		/* The kernel repeats the id, and these words do not. */
		if (attr.sample_type & PERF_SAMPLE_IDENTIFIER)
			attr.sample_type &= ~PERF_SAMPLE_ID;
		assert_true(record_decode(&attr, bytes, &record));
		assert_int_equal(record_peek_time(&attr, bytes, &time_ns), record.has_time);
		assert_int_equal(record_peek_id(&attr, bytes, &id), record.id != 0);
		assert_true(id == record.id && time_ns == record.time_ns);
	}
}

RUN_TESTS(cmocka_unit_test(every_field_of_a_sample_is_found), cmocka_unit_test(every_mode_is_kept),
	  cmocka_unit_test(a_sample_that_is_cut_anywhere_is_refused),
	  cmocka_unit_test(a_count_that_overflows_is_refused),
	  cmocka_unit_test(missing_fields_have_their_defaults),
	  cmocka_unit_test(a_kernel_thread_has_no_registers_and_no_stack),
	  cmocka_unit_test(a_lone_counter_has_its_times_before_its_id),
	  cmocka_unit_test(a_mapping_has_an_inode_or_a_build_id),
	  cmocka_unit_test(other_records_are_decoded_and_refused_when_short),
	  cmocka_unit_test(peeks_agree_with_a_whole_decode))
