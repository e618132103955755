/* A place as the stream spells it. */
#pragma once
#include "debuginfo/debuginfo.h"
#include "place.h"

struct speller {
	const struct options *options;
	struct dict demangled; /* of struct str, by mangled name */
	struct arena texts;
	struct buf sym, location;
};

void speller_init(struct speller *speller, const struct options *options);
size_t speller_memory(const struct speller *speller);
/* Leaves it empty and ready for use. */
void speller_clear(struct speller *speller);

/* The value of sym, as raw bytes that are valid until the next call. */
struct str spell_sym(struct speller *speller, const struct place *place);
/* Likewise sym+symoff, if there is a function. */
struct str spell_offset(struct speller *speller, const struct place *place, struct str otherwise);
/* These append fields, each after a TAB: dso, sym and symoff; srcline and srcfile; build_id and
 * vaddr. */
void spell_names(struct speller *speller, const struct place *place, struct buf *out);
void spell_lines(struct speller *speller, const struct place *place,
		 const struct source_place *source, struct buf *out);
void spell_ids(const struct place *place, struct buf *out);
/* Appends the place's frames, outermost first, each followed by a semicolon. */
void spell_frames(struct speller *speller, const struct place *place,
		  const struct source_place *source, struct buf *out);
/* Appends three parts of a named branch, joined by backquotes. False if the last is empty. */
bool spell_branch_end(struct speller *speller, const struct place *place, struct source_line line,
		      struct buf *out);
