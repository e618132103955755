/* One tracepoint's format, compiled: its text, and which part of that text shows which field. */
#pragma once
#include "trace/piece.h"

struct argument {
	const struct tep_format_field *field;
	struct str name;
	size_t first, end; /* the pieces that show it; none if they are equal */
	size_t prefix; /* the length of a 0x or a 0 before the first */
};

struct stretch {
	size_t start, end;
};

struct tracepoint {
	struct tep_event *event;
	int long_size;
	bool is_printable; /* all its pieces are */
	ARRAY(struct piece) pieces;
	ARRAY(struct argument) arguments;
	struct arena texts;

	struct buf printed, listed, args, decimal;
	struct stretch *stretches; /* of each piece in printed */
};

/* Fills a zeroed tracepoint from a format file, which must outlive it. With raw, the print format
 * is not used. False if not even the fields can be read. */
bool tracepoint_compile(struct tracepoint *tracepoint, struct engine *engine, const char *system,
			struct str file, int long_size, bool raw);
/* Appends the values of the columns trace and args, with a TAB between them. */
void tracepoint_print(struct tracepoint *tracepoint, struct engine *engine, struct str payload,
		      struct buf *out);
/* Forgets all that was worked out from the kernel's names. */
void tracepoint_forget(struct tracepoint *tracepoint);
void tracepoint_free(struct tracepoint *tracepoint);
