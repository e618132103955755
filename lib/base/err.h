/* How a failure travels from lib/ to the user.
 * A function that can fail takes a struct err last and returns false (or NULL, or -1) after
 * filling it. Only src/ reports and exits. */
#pragma once
#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct err {
	int code; /* an errno value, for callers that can recover */
	char text[1024]; /* one line: the thing, the trouble, the remedy if known */
};

/* Both fill *err and are always false, so that they can be returned. The arguments may include
 * err->text, to add context to it. fail_errno takes its code from errno and appends its meaning. */
#define fail(err, code, ...) err_false(err_fill(err, code, __VA_ARGS__))
#define fail_errno(err, ...) err_false(err_fill_errno(err, __VA_ARGS__))

struct err *err_fill(struct err *err, int code, const char *format, ...) PRINTF_LIKE(3);
struct err *err_fill_errno(struct err *err, const char *format, ...) PRINTF_LIKE(2);

/* Lets the compiler and the analyzer see the result, which a variadic function hides from them. */
static inline bool err_false(const struct err *filled)
{
	(void)filled;
	return false;
}
