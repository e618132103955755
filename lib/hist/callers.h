/* Spreads the paths of a hist over the rows of their frames, each distinct path once. */
#pragma once
#include "hist/report.h"

struct callers {
	struct report *report;
	struct dict contexts; /* a row's text, without the keys that a frame decides */
	uint32_t *context_of_row; /* each own row's place there, from 1; 0 until it is needed */
	struct idmap rows; /* a context and a frame, to their row */
	struct buf text;
	uint32_t stamp;
};

void callers_init(struct callers *callers, struct report *report);
void callers_free(struct callers *callers);

/* Adds each path once to the children of every row and subtotal that it runs through. */
void callers_add_children(struct callers *callers);
/* After the limits: notes in report->starts where the call graph of each shown row begins. */
void callers_find_starts(struct callers *callers);
