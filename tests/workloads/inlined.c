/* Makes exactly 100 page faults in main > [enter] > work > [store_each] > [store], where the
 * functions in brackets are inlined. */
#include "inlined.h"

static volatile long faults = 100;

NOINLINE void work(void);

void work(void)
{
	long count = faults;

	store_each(fresh_pages(count), count);
}

ALWAYS_INLINE void enter(void)
{
	work();
}

int main(void)
{
	enter();
	return faults != 100;
}
