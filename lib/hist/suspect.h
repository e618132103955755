/* Weights from a spreadsheet that parse, but probably do not mean what they say. */
#pragma once
#include "hist/intake.h"

/* Before intake_record. Fails for a row of totals, and for a weight such as 1.200 where the point
 * may separate thousands. guessed_separator is that of the file, or 0 if the user has named it. */
bool suspect_check(struct intake *intake, const struct fields *fields, char guessed_separator,
		   struct err *err);
