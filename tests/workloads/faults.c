/* Usage: faults [SCALE [STATUS]]
 * Makes 100, 200 and 300 page faults, times SCALE, in three functions. */
#include "touch.h"

static NOINLINE void touch_100(long scale)
{
	TOUCH(100 * scale);
}

static NOINLINE void touch_200(long scale)
{
	TOUCH(200 * scale);
}

static NOINLINE void touch_300(long scale)
{
	TOUCH(300 * scale);
}

int main(int argc, char **argv)
{
	long scale = argc > 1 ? atol(argv[1]) : 1;

	touch_100(scale);
	touch_200(scale);
	touch_300(scale);
	return argc > 2 ? atoi(argv[2]) : 0;
}
