/* What an intake does only for the sections that are histograms already. */
#pragma once
#include "hist/intake.h"

struct merge_total {
	struct amount declared, in_rows;
};

/* Takes any metadata line. */
bool merge_meta(struct intake *intake, struct str line, struct err *err);
/* Splits a row's period among the modes, as nearly as its shares tell. */
void merge_split(struct intake *intake, const struct fields *fields, weight_t period,
		 struct tally *tally);
/* A record has been read: its tally was added to row, or to nothing if that is NULL. */
void merge_record(struct intake *intake, const struct fields *fields, const struct tally *tally,
		  struct tally *row);
bool merge_close_section(struct intake *intake);
