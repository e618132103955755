/* A tracepoint's print format, cut into its conversions, so that each can be evaluated alone. */
#pragma once
#include "base/arena.h"
#include "base/array.h"

struct conversion {
	struct str before; /* the plain text that leads up to it, unescaped */
	struct str spec; /* such as %08lx; empty in the last, which has only text */
	struct str arguments; /* their C source; more than one if the spec has a * */
};

struct conversions {
	ARRAY(struct conversion);
};

/* text is what follows "print fmt:". The results point into it, or into arena. False if the
 * conversions and the arguments do not pair up. */
bool printfmt_split(struct str text, struct arena *arena, struct conversions *out);

/* Whether C source uses this field, as in REC->name or __get_str(name). */
bool printfmt_mentions(struct str source, const char *field);
