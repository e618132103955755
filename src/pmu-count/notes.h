/* What bears on the result, each thing said once however often it happens. */
#pragma once
#include "base/dict.h"
#include "base/err.h"

struct note {
	bool warns; /* it is worth a line on standard error, even beside a machine format */
};

struct notes {
	struct dict by_text;
	size_t written;
};

#define NOTES_EMPTY ((struct notes){ DICT_OF(struct note) })

void notes_add(struct notes *notes, bool warns, const char *format, ...) PRINTF_LIKE(3);
/* The text of the oldest note that has not been taken, or NULL. */
const char *notes_take(struct notes *notes, bool *warns);
