#include "base/err.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct err *err_fill(struct err *err, int code, const char *format, ...)
{
	struct err filled = { .code = code };
	va_list args;

	va_start(args, format);
	vsnprintf(filled.text, sizeof filled.text, format, args);
	va_end(args);
	*err = filled;
	return err;
}

struct err *err_fill_errno(struct err *err, const char *format, ...)
{
	int code = errno;
	char context[sizeof err->text];
	va_list args;

	va_start(args, format);
	vsnprintf(context, sizeof context, format, args);
	va_end(args);
	return err_fill(err, code, "%s: %s", context, strerror(code));
}
