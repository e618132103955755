/* Memory that cannot fail to arrive (running out ends the program), and scope guards. */
#pragma once
#include <stddef.h>

#include "base/err.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define SCOPED(destructor) __attribute__((cleanup(destructor), unused))
#define AUTO_FREE SCOPED(mem_drop)

enum { MEM_HUGE_PAGE = 2 << 20 };

void *xmalloc(size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xreallocarray(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1) __attribute__((returns_nonnull));

/* Frees the pointer that pointer points to: AUTO_FREE's destructor. */
void mem_drop(void *pointer);
