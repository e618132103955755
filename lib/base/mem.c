#include "base/mem.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void *checked(void *memory)
{
	if (!memory) {
		fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
		_exit(1);
	}
	return memory;
}

/* In huge pages a large table costs few faults and TLB misses. It is only advice. */
static void *advised(void *memory, size_t size)
{
	size_t before = -(uintptr_t)checked(memory) % MEM_HUGE_PAGE;

	if (size >= before + MEM_HUGE_PAGE)
		madvise((char *)memory + before, (size - before) / MEM_HUGE_PAGE * MEM_HUGE_PAGE,
			MADV_HUGEPAGE);
	return memory;
}

void *xmalloc(size_t size)
{
	return advised(malloc(size ?: 1), size);
}

void *xcalloc(size_t count, size_t size)
{
	return advised(calloc(count ?: 1, size ?: 1), count * size);
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return checked(reallocarray(old, count ?: 1, size ?: 1));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xasprintf(const char *format, ...)
{
	char *text;
	va_list args;

	va_start(args, format);
	int length = vasprintf(&text, format, args);
	va_end(args);
	return checked(length < 0 ? NULL : text);
}

void mem_drop(void *pointer)
{
	free(*(void **)pointer);
}
