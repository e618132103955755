#include "live/merge.h"

#include <stdlib.h>

#include "unit.h"

enum { RINGS = 5, RING_SIZE = 1024 };

struct sample {
	struct perf_event_header header;
	uint64_t time_ns, copy_of_time[4];
};

static const struct perf_event_attr attr = { .sample_type = PERF_SAMPLE_TIME };

static void expect_next(struct str record, void *context)
{
	uint64_t *last_ns = context;
	struct sample sample;

	assert_int_equal(record.len, sizeof sample);
	memcpy(&sample, record.ptr, sizeof sample);
	assert_int_equal(sample.time_ns, ++*last_ns);
	assert_int_equal(sample.copy_of_time[3], sample.time_ns);
}

/* The rings are no multiple of the record, so that records wrap at every place. */
TEST(records_come_whole_and_in_order_and_later_ones_wait)
{
	struct ring writers[RINGS], readers[RINGS];
	uint64_t seed = 3, written_ns = 0, merged_ns = 0;

	for (size_t i = 0; i < RINGS; i++)
		readers[i] = writers[i] = ring_make(RING_SIZE);
	for (int round = 0; round < 500; round++) {
		for (;; written_ns++) {
			struct sample sample = { { PERF_RECORD_SAMPLE, 0, sizeof sample },
						 written_ns + 1,
						 { [3] = written_ns + 1 } };

			if (!ring_push(&writers[unit_random(&seed) % RINGS],
				       (struct str){ (char *)&sample, sizeof sample }))
				break;
		}
		uint64_t until_ns = written_ns - unit_random(&seed) % 10;
		uint64_t expected_ns = until_ns > merged_ns ? until_ns : merged_ns;

		merge_rings(readers, RINGS, &attr, until_ns, expect_next, &merged_ns);
		assert_int_equal(merged_ns, expected_ns);
	}
	assert_true(merged_ns > 10000);
	for (size_t i = 0; i < RINGS; i++) {
		free(writers[i].control);
		free(writers[i].data);
	}
}

RUN_TESTS(cmocka_unit_test(records_come_whole_and_in_order_and_later_ones_wait))
