/* Which rows and subtotals of a report are shown. */
#pragma once
#include "hist/report.h"

/* Marks the others hidden, and adds up what they hold. The rows must be in order of weight. */
void shown_settle(struct report *report);
