/* One conversion of a print format, ready to be evaluated. One that only shows a field is done
 * here; for any other, libtraceevent is asked once for each value of the fields that it uses. */
#pragma once
#include "base/dict.h"
#include "trace/engine.h"
#include "trace/printfmt.h"

enum piece_kind {
	PIECE_NONE,
	PIECE_NUMBER,
	PIECE_TEXT,
	PIECE_KERNEL_STRING,
	PIECE_EXPRESSION,
	PIECE_FAILED
};

struct piece {
	enum piece_kind kind;
	struct conversion conversion;
	ARRAY(const struct tep_format_field *) fields; /* those that it uses */

	/* For a number. */
	size_t offset, size; /* within its field */
	unsigned bits, width;
	char letter, padding;

	/* For an expression. */
	struct tep_event *event;
	bool takes_length; /* a number among its fields may be a length or an index */
	struct dict known; /* of struct str, by the bytes of the fields */
	struct buf key;
};

/* whole is the tracepoint, and field_lines their source. */
struct piece piece_compile(struct engine *engine, const struct tep_event *whole,
			   struct str field_lines, struct conversion conversion);
/* Whether libtraceevent would stay within its buffer. All fields must lie within the payload. */
bool piece_is_safe(const struct piece *piece, struct str payload);
/* Appends its text, which must be safe. */
void piece_print(struct piece *piece, struct engine *engine, struct str payload, struct buf *out);
void piece_forget(struct piece *piece);
void piece_free(struct piece *piece);
