/* The part of the inlined workload that is inlined from a header, two deep. */
#pragma once
#include "touch.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE void store(volatile char *byte)
{
	*byte = 1; /* the faulting line */
}

ALWAYS_INLINE void store_each(volatile char *pages, long count)
{
	for (long page = 0; page < count; page++)
		store(pages + page * TOUCH_STRIDE);
}
