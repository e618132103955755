#include "event/tally.h"

#include "unit.h"

static struct tally of_core_types(struct reading big, struct reading little)
{
	struct reading both = { 0 };
	struct tally tally = { 0 };

	tally_pool(&both, big);
	tally_pool(&both, little);
	tally_add_share(&tally, big, both);
	tally_add_share(&tally, little, both);
	return tally;
}

TEST(each_counter_is_scaled_by_its_own_coverage)
{
	struct tally tally = { 0 };

	tally_add(&tally, (struct reading){ 1000, 100, 25 });
	tally_add(&tally, (struct reading){ 10, 100, 100 });
	assert_int_equal(tally_estimate(&tally), 4010);
	assert_int_equal(tally_coverage(&tally) * 10, 625);
}

TEST(a_sleeping_task_counted_0_and_a_starved_counter_did_not_count)
{
	struct tally tally = { 0 };

	tally_add(&tally, (struct reading){ 0 });
	assert_true(tally_counted(&tally) && !tally_has_gaps(&tally));
	tally_add(&tally, (struct reading){ 0, 100, 0 });
	assert_false(tally_counted(&tally));
	tally_add(&tally, (struct reading){ 30, 300, 300 });
	assert_int_equal(tally_estimate(&tally) + 0.5, 40);
}

TEST(time_on_another_core_type_is_no_gap)
{
	struct tally moved =
		of_core_types((struct reading){ 900, 100, 90 }, (struct reading){ 50, 101, 10 });
	struct tally stayed =
		of_core_types((struct reading){ 900, 100, 100 }, (struct reading){ 0, 100, 0 });

	assert_int_equal(tally_estimate(&moved), 950);
	assert_int_equal(tally_estimate(&stayed), 900);
	assert_false(tally_has_gaps(&moved) || tally_has_gaps(&stayed));
}

TEST(core_types_are_scaled_for_the_gap_that_they_leave_together)
{
	struct tally half =
		of_core_types((struct reading){ 400, 100, 40 }, (struct reading){ 50, 100, 10 });
	struct tally never =
		of_core_types((struct reading){ 0, 100, 0 }, (struct reading){ 0, 100, 0 });

	assert_int_equal(tally_estimate(&half), 900);
	assert_int_equal(tally_coverage(&half), 50);
	assert_false(tally_counted(&never));
}

RUN_TESTS(cmocka_unit_test(each_counter_is_scaled_by_its_own_coverage),
	  cmocka_unit_test(a_sleeping_task_counted_0_and_a_starved_counter_did_not_count),
	  cmocka_unit_test(time_on_another_core_type_is_no_gap),
	  cmocka_unit_test(core_types_are_scaled_for_the_gap_that_they_leave_together))
