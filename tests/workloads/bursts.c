/* Makes 4,000 page faults in each of two functions: slowly in one, as fast as it can in the other.
 * Sampled by frequency, the steady one gets far more samples, of far shorter periods. */
#include "touch.h"

static NOINLINE void steady(void)
{
	for (int round = 0; round < 4000; round++) {
		TOUCH(1);
		for (volatile int spin = 0; spin < 50000; spin++)
			;
	}
}

static NOINLINE void bursty(void)
{
	TOUCH(4000);
}

int main(void)
{
	steady();
	bursty();
	return 0;
}
