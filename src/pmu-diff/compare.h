/* Two sides, row against row. It borrows from both. */
#pragma once
#include "pmu-diff/side.h"

enum verdict { WITHIN_NOISE, GREW, SHRANK, APPEARED, WENT, VERDICTS };

struct change {
	struct str text; /* the event and the keys */
	const struct figure *figures[2]; /* of the baseline and the other side; never NULL */
	double weights[2]; /* their means */
	double noise; /* in the same unit */
	enum verdict verdict;
};

struct event_changes {
	struct change total;
	struct str unit;
	ARRAY(struct change) rows; /* the largest change first */
};

struct comparison {
	const struct side *sides[2];
	enum per per;
	struct dict renames; /* see names.h */
	struct dict pairs; /* text to the figures of both sides */
	ARRAY(struct event_changes) events; /* those that both sides have */
};

enum { BASE, NEW };

void compare(struct comparison *comparison, const struct side *base, const struct side *changed,
	     const struct options *options, const struct shape *shape);
void compare_free(struct comparison *comparison);

/* As a percentage of the baseline's total; infinite if that is 0. */
double compare_percent(const struct event_changes *event, double weight);

static inline double change_size(const struct change *change)
{
	return change->weights[NEW] - change->weights[BASE];
}
