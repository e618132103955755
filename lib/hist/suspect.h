/* Weights from a spreadsheet that parse, but probably do not mean what they say. */
#pragma once
#include "hist/intake.h"

/* Before intake_record. Fails for a row of totals and, unless points are known to be decimal, for a
 * weight such as 1.200. */
bool suspect_check(const struct intake *intake, const struct fields *fields,
		   bool points_are_decimal, struct err *err);
