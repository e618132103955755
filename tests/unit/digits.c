#include <inttypes.h>
#include <stdio.h>

#include "base/clock.h"
#include "unit.h"

static void check(uint64_t value)
{
	SCOPED(buf_free) struct buf ours = { 0 };
	char expected[128];

	buf_add_u64(&ours, value);
	buf_add_char(&ours, ' ');
	buf_add_i64(&ours, (int64_t)value);
	buf_add_char(&ours, ' ');
	buf_add_hex(&ours, value);
	buf_add_char(&ours, ' ');
	buf_add_seconds(&ours, value);
	snprintf(expected, sizeof expected,
		 "%" PRIu64 " %" PRId64 " 0x%" PRIx64 " %" PRIu64 ".%09" PRIu64, value,
		 (int64_t)value, value, value / NS_PER_SECOND, value % NS_PER_SECOND);
	assert_string_equal(buf_text(&ours), expected);
}

TEST(numbers_are_spelt_as_by_printf)
{
	uint64_t seed = 1, power = 1;

	for (int bits = 0; bits < 64; bits++, power *= 10)
		for (int step = -1; step <= 1; step++) {
			check(power + step);
			check((UINT64_C(1) << bits) + step);
		}
	check(UINT64_MAX);
	for (uint64_t fours = 0; fours < 10000; fours++) {
		uint64_t upper = unit_random(&seed);

		check(fours * 10001);
		check((upper << 33 ^ unit_random(&seed)) >> fours % 64);
	}
}

RUN_TESTS(cmocka_unit_test(numbers_are_spelt_as_by_printf))
