/* One section of the input, read with its quality: what all of fmt's formats have in common.
 *
 *	while (section_begin(&section))
 *		for (enum item item; section_next(&section, &item);)
 *			...;
 */
#pragma once
#include "common/records.h"
#include "render/caveats.h"

struct section {
	struct records records;
	struct input *input; /* within records */
	bool takes_csv;
	struct caveats caveats;
	struct buf warnings;
	bool has_records, has_failed, is_over;
};

/* separator is that of CSV files, as records_open has it; NULL if only streams will do. */
void section_open(struct section *section, char **paths, const char *separator);
/* Goes to the start of the next section; false at the end of the input. */
bool section_begin(struct section *section);
/* All of section_next but its commonest case. */
void section_note(struct section *section, enum item item);

static inline enum item section_read(struct section *section)
{
	return section->takes_csv ? records_next(&section->records) : input_next(section->input);
}

/* The section's items, up to the one that closes it. */
static inline bool section_next(struct section *section, enum item *item)
{
	if (section->is_over)
		return false;
	*item = section_read(section);
	if (*item != ITEM_RECORD) {
		section_note(section, *item);
	} else {
		section->has_records = true;
		section->caveats.samples += section->input->reader.kind == STREAM_SAMPLES;
	}
	return true;
}

/* Lines of notes so far, and at the end lines of all the rest. Each is valid until the next. */
struct str section_notes(struct section *section);
struct str section_warnings(struct section *section);
/* Says such lines on standard error, for formats that have no place for them. */
void section_warn(struct str lines);
/* Ends the program for a renderer's failure at the current line. */
_Noreturn void section_fail(const struct section *section, const struct err *err);
