/* What a source counts or samples, as -e, --group, --filter and --pfm-events say it. */
#pragma once
#include "common/opt.h"
#include "event/event.h"

/* Clear of the ids that tools give their own options. */
enum { OPT_EVENT_GROUP = OPT_LONG_ONLY + 1024, OPT_EVENT_FILTER, OPT_EVENT_VENDOR };

/* Rows for a source's option table. */
/* clang-format off */
#define EVENT_OPTIONS \
	{ 'e', "event", "LIST", "these events; see pmu-list and pmupipe-events(7)", events_complete }, \
	{ OPT_EVENT_GROUP, "group", NULL, "make one group of all the events" }, \
	{ OPT_EVENT_FILTER, "filter", "EXPR", "a filter for the tracepoints of the -e before it" }, \
	{ OPT_EVENT_VENDOR, "pfm-events", "LIST", "these events, by their libpfm4 names", \
	  events_complete_vendor }
/* clang-format on */

opt_completer events_complete, events_complete_vendor;

struct event_choice {
	struct events list;
	size_t latest; /* where the events of the last -e start */
	bool one_group;
};

/* Takes one of the options above into a zeroed choice; false for any other id. */
bool events_take_option(struct event_choice *choice, int id, const struct opt_parser *parser);
/* Appends events, as -e does. A mistake ends the program. */
void events_add(struct event_choice *choice, const char *text);
/* After the last option: adds defaults (unless NULL) if no event was named, and applies --group.
 * A sampler refuses the events that can only be counted. */
void events_settle(struct event_choice *choice, const char *defaults, bool for_sampling);
