#include "hist/noise.h"

#include <math.h>

void noise_add_runs(struct noise_series *series, double mean, double error, double runs)
{
	series->sum += runs * mean;
	series->squares += runs * mean * mean + (runs - 1) * runs * error * error;
}

/* Newton's method on the logarithm of the tail, which is concave, from a start above the root. */
double noise_normal_limit(double probability)
{
	double z = sqrt(-2 * log(probability));

	for (int step = 0; step < 4; step++) {
		double tail = erfc(z * M_SQRT1_2), density = sqrt(M_2_PI) * exp(-z * z / 2);

		z += log(tail / probability) * tail / density;
	}
	return z;
}

/* Wallace's approximation, z = (8v + 1) / (8v + 3) * sqrt(v * ln(1 + t^2 / v)), solved for t. In
 * the far tail it errs towards a higher limit. */
double noise_student_limit(double probability, double freedom)
{
	double z = noise_normal_limit(probability) * (8 * freedom + 3) / (8 * freedom + 1);

	return sqrt(freedom * expm1(z * z / freedom));
}

/* The squared deviations of a side's runs, less those that sampling explains. */
static double unexplained(const struct noise_side *side)
{
	double mean = noise_mean(side);

	return side->series.squares - side->series.sum * mean -
	       (side->runs - 1) * mean * side->sample_step;
}

double noise_limit(const struct noise_side *a, const struct noise_side *b, double assumed_spread,
		   double probability)
{
	/* What both would be if nothing had changed. Of the two ways to average them the larger is
	 * safe where one side has few samples, whose count is far from normal. */
	double level = fmax((noise_mean(a) + noise_mean(b)) / 2,
			    (a->series.sum + b->series.sum) / (a->runs + b->runs));
	double sampling = level * (a->sample_step / a->runs + b->sample_step / b->runs);
	double freedom = a->runs + b->runs - 2, z = noise_normal_limit(probability);
	double assumed = assumed_spread * level;
	double between = (assumed * assumed + fmax(unexplained(a) + unexplained(b), 0)) /
			 (freedom + 1) * (1 / a->runs + 1 / b->runs);
	double t = freedom > 0 ? noise_student_limit(probability, freedom + 1) : z;

	return sqrt(z * z * sampling + t * t * between);
}
