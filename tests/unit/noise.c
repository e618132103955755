#include "hist/noise.h"

#include <math.h>

#include "unit.h"

TEST(limits_agree_with_the_tables)
{
	/* Probability, degrees of freedom, t. */
	static const double student[][3] = {
		{ 0.01, 2, 9.925 }, { 0.001, 3, 12.924 }, { 0.001, 9, 4.781 }, { 0.01, 30, 2.750 }
	};

	assert_true(fabs(noise_normal_limit(0.05) - 1.959964) < 1e-5);
	assert_true(fabs(noise_normal_limit(5.733e-7) - 5) < 1e-4);
	for (size_t i = 0; i < COUNT_OF(student); i++) {
		double ratio = noise_student_limit(student[i][0], student[i][1]) / student[i][2];

		assert_true(ratio > 0.99 && ratio < 1.2);
	}
}

TEST(two_counts_vary_by_the_root_of_their_sum)
{
	struct noise_side a = { { 4000, 4000. * 4000 }, 1, 10 },
			  b = { { 5000, 5000. * 5000 }, 1, 10 };

	assert_true(fabs(noise_limit(&a, &b, 0, 0.05) - 1.959964 * 10 * sqrt(400 + 500)) < 0.01);
}

TEST(a_mean_with_its_error_is_as_good_as_its_runs)
{
	struct noise_series singly = { 0 }, at_once = { 0 };

	for (int value = 9; value <= 11; value++)
		noise_add_runs(&singly, value, 0, 1);
	noise_add_runs(&at_once, 10, 1 / sqrt(3), 3);
	assert_true(singly.sum == at_once.sum && fabs(singly.squares - at_once.squares) < 1e-9);
}

RUN_TESTS(cmocka_unit_test(limits_agree_with_the_tables),
	  cmocka_unit_test(two_counts_vary_by_the_root_of_their_sum),
	  cmocka_unit_test(a_mean_with_its_error_is_as_good_as_its_runs))
