#include "import/sorter.h"

#include <sys/param.h>

#include "records.h"
#include "unit.h"

enum { COUNT = 100000, SIZE = 24 };

/* A record is a header, its time and its place in the input. */
static void time_of(void *context, struct str record, uint64_t *time_ns)
{
	struct cursor at = format_body(record);

	(void)context;
	*time_ns = cursor_u64(&at);
}

struct seen {
	uint64_t count, time_ns, index;
};

static void check_until(struct sorter *sorter, uint64_t limit_ns, struct seen *seen)
{
	for (struct run run; sorter_take(sorter, limit_ns, &run);) {
		for (struct cursor at = cursor_over(run.records); at.left; seen->count++) {
			cursor_u64(&at);
			uint64_t time_ns = cursor_u64(&at), index = cursor_u64(&at);

			assert_true(time_ns <= limit_ns && time_ns >= seen->time_ns);
			assert_true(time_ns > seen->time_ns || index > seen->index);
			assert_int_equal(run.place.offset, index * SIZE);
			run.place.offset += SIZE;
			*seen = (struct seen){ seen->count, time_ns, index };
		}
	}
}

/* Times stray up to spread from their place; with rounds, what is settled is taken on the way.
 * Returns the most memory that was held. */
static size_t sort(bool copies, size_t memory_limit, uint32_t spread, bool rounds)
{
	struct sorter sorter = { time_of, NULL, memory_limit };
	SCOPED(buf_free) struct buf all = { 0 };
	struct seen seen = { 0 };
	uint64_t seed = spread;
	size_t most = 0;
	struct err err;

	buf_reserve(&all, (size_t)COUNT * SIZE);
	for (uint64_t i = 0; i < COUNT; i++) {
		uint64_t time_ns = 1 + i / 4 + unit_random(&seed) % spread;
		struct str record = ADD_RECORD(&all, PERF_RECORD_SAMPLE, 0, time_ns, i);

		if (copies)
			assert_true(sorter_add_copy(&sorter, record, time_ns,
						    &(struct place){ i * SIZE }, &err));
		else
			sorter_add(&sorter, record, time_ns, &(struct place){ i * SIZE });
		most = MAX(most, sorter.in_memory);
		if (rounds && i % 1000 == 0) {
			check_until(&sorter, i / 4, &seen);
			sorter_shed(&sorter);
		}
	}
	check_until(&sorter, UINT64_MAX, &seen);
	assert_int_equal(seen.count, COUNT);
	sorter_free(&sorter);
	return most;
}

TEST(records_come_out_by_time_and_then_by_arrival)
{
	static const uint32_t spreads[] = { 1, 3, 1000, 1000000 };

	for (size_t i = 0; i < COUNT_OF(spreads); i++) {
		assert_int_equal(sort(false, 0, spreads[i], false), 0);
		assert_int_equal(sort(false, 0, spreads[i], true), 0);
	}
}

TEST(copies_are_let_go_round_by_round)
{
	assert_in_range(sort(true, SIZE_MAX, 1000, true), 1, 512 << 10);
}

TEST(copies_beyond_the_bound_wait_on_disk)
{
	assert_int_equal(sort(true, 256 << 10, 1000000, false), 256 << 10);
	assert_int_equal(sort(true, 0, 1000, true), 0);
}

TEST(a_scratch_file_that_cannot_be_made_is_explained)
{
	struct sorter sorter = { time_of };
	SCOPED(buf_free) struct buf buf = { 0 };
	struct err err;

	setenv("TMPDIR", "/dev/null/nowhere", 1);
	assert_false(sorter_add_copy(&sorter, ADD_RECORD(&buf, PERF_RECORD_SAMPLE, 0, 1, 0), 1,
				     &(struct place){ 0 }, &err));
	assert_contains(err.text, "/dev/null/nowhere (TMPDIR moves it)");
	unsetenv("TMPDIR");
	sorter_free(&sorter);
}

RUN_TESTS(cmocka_unit_test(records_come_out_by_time_and_then_by_arrival),
	  cmocka_unit_test(copies_are_let_go_round_by_round),
	  cmocka_unit_test(copies_beyond_the_bound_wait_on_disk),
	  cmocka_unit_test(a_scratch_file_that_cannot_be_made_is_explained))
