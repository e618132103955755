/* Usage: phases HOT ALL
 * A fixed amount of work in four functions, of which parse has 40%. parse is made HOT percent
 * slower, and all of them ALL percent. */
#include <stdlib.h>

#define PHASE(name)                                           \
	__attribute__((noinline)) void name(long steps)       \
	{                                                     \
		unsigned long state = 1;                      \
                                                              \
		while (steps--) {                             \
			state = state * 6364136223846793 + 1; \
			__asm__ volatile("" : "+r"(state));   \
		}                                             \
	}

PHASE(parse)
PHASE(hash)
PHASE(order)
PHASE(emit)

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	long hot = 100 + strtol(argv[1], NULL, 10), all = 100 + strtol(argv[2], NULL, 10);

	for (int round = 0; round < 400; round++) {
		parse(80 * all * hot);
		hash(6000 * all);
		order(4000 * all);
		emit(2000 * all);
	}
	return 0;
}
