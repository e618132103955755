/* What a comparison's reader must be told, and whether it passes the gate of --fail-above. */
#pragma once
#include "pmu-diff/compare.h"

struct review {
	int status; /* of the gate: 0 as long as it holds */
	struct buf why; /* the first reason for that status */
};

/* Appends #note lines, and fails the gate on input that cannot show that nothing grew. */
void review_input(struct review *review, const struct comparison *comparison,
		  const struct options *options, struct buf *notes);
void review_growth(struct review *review, const struct comparison *comparison,
		   const struct options *options);
