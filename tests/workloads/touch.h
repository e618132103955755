/* Exact work for a machine with no PMU. Under -e page-faults:u -c 1, a function that touches
 * N fresh pages gets N samples, however busy the machine is. */
#pragma once
#include <stdlib.h>
#include <sys/mman.h>

/* The largest page size of the machines that we run on. */
enum { TOUCH_STRIDE = 1 << 16 };

static __attribute__((noinline, unused)) volatile char *fresh_pages(long count)
{
	size_t size = (size_t)(count + 1) * TOUCH_STRIDE;
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (pages == MAP_FAILED)
		abort();
	madvise(pages, size, MADV_NOHUGEPAGE);
	return (volatile char *)pages;
}

/* A macro, so that the faults belong to the function that uses it. */
#define TOUCH(count)                                                           \
	do {                                                                   \
		volatile char *touched = fresh_pages(count);                   \
		for (long page = 0; page < (count); page++)                    \
			touched[page * TOUCH_STRIDE] = 1;                      \
		munmap((void *)touched, (size_t)((count) + 1) * TOUCH_STRIDE); \
	} while (0)

#define NOINLINE __attribute__((noinline))
