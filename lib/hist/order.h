/* The order of a report's rows and subtotals. It depends on nothing but their figures and keys. */
#pragma once
#include "hist/report.h"

/* The heaviest first. Ties go by the keys: numbers by value, and text by bytes. */
void order_by_weight(const struct report *report, struct report_node **nodes, size_t count);
/* If the first key is time or date, the earliest first; ties stay as they are. */
void order_by_time(const struct report *report, struct report_node **nodes, size_t count);
