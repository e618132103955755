/* Usage: solver [forever]
 * Stands in for the programs of the manual's examples: it computes, allocates and writes. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "touch.h"

#ifndef ROUNDS
#define ROUNDS 8
#endif

static volatile unsigned long state;

static NOINLINE void deflate(void)
{
	for (int step = 0; step < 3000000; step++)
		state = state * 31 + 7;
}

static NOINLINE void allocate(void)
{
	for (int step = 0; step < 600000; step++) {
		void *volatile block = malloc(64);

		free(block);
	}
}

int main(int argc, char **argv)
{
	static const char page[8192];
	int sink = open("/dev/null", O_WRONLY);

	(void)argv;
	for (long round = 0; argc > 1 || round < ROUNDS; round++) {
		deflate();
		allocate();
		if (write(sink, page, sizeof(page)) < 0)
			return 1;
	}
	return 0;
}
