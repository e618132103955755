/* The figure that is derived from each count: a ratio to another event, or a rate. */
#pragma once
#include "pmu-count/counters.h"

struct metric {
	const char *unit;
	const char *key; /* its column in the wide format, after the event's name if is_rate */
	double factor;
	int decimals; /* in the report */
	bool is_rate;
};

bool metrics_is_clock(const struct event *event);
/* Gives each series its metric and base, among the events that are being counted. */
void metrics_choose(struct table *table, const struct fate *fates);
void metrics_compute(struct table *table);
