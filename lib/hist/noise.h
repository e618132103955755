/* How far two means can lie apart by chance. Chance has two parts: sampling, which the sample
 * counts give, and the spread between runs, which only several runs can show. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* One figure, over the runs of one side. A run that lacks it adds nothing. */
struct noise_series {
	double sum, squares; /* of its value in each run */
};

struct noise_side {
	struct noise_series series;
	double runs;
	/* What one sample adds to a run's value, on average; 0 where nothing was sampled. */
	double sample_step;
};

static inline double noise_mean(const struct noise_side *side)
{
	return side->series.sum / side->runs;
}

/* Adds the mean of so many runs, given with its standard error. */
void noise_add_runs(struct noise_series *series, double mean, double error, double runs);

/* The difference of the means that chance exceeds, in either direction, with this probability.
 * assumed_spread is the standard deviation between runs as a fraction of the mean. It stands alone
 * if each side has one run, and otherwise counts for as much as one more run. */
double noise_limit(const struct noise_side *a, const struct noise_side *b, double assumed_spread,
		   double probability);

/* The size that a normal variable exceeds with this probability, and the same for Student's t. */
double noise_normal_limit(double probability);
double noise_student_limit(double probability, double freedom);
