/* One record on its way through an intake, and the text of its row. */
#pragma once
#include "hist/branches.h"
#include "hist/intake.h"

struct record {
	const struct fields *fields;
	uint64_t time_ns;
	const struct stacks_match *match; /* NULL if it has no stack, or none is needed */
	const struct taken_branch *branch; /* that is being counted, or NULL */
	/* What stands in for the sampled code, or NULL: a caller whose callees are ignored, or the
	 * target of the branch. */
	const struct stack_frame *heir;
};

/* Appends the text of the record's row, and a TAB. */
void record_write_text(struct intake *intake, const struct record *record, struct buf *text);
