#include "pmu-count/notes.h"

#include <stdarg.h>
#include <stdio.h>

void notes_add(struct notes *notes, bool warns, const char *format, ...)
{
	char text[4096];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	struct note *note = dict_put(&notes->by_text, str_of(text), NULL);

	note->warns |= warns;
}

const char *notes_take(struct notes *notes, bool *warns)
{
	if (notes->written == notes->by_text.values.count)
		return NULL;
	const struct note *note = notes->by_text.values.items[notes->written++];

	*warns = note->warns;
	return dict_key(&notes->by_text, note).ptr;
}
