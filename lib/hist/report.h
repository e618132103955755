/* A hist in report order, with its subtotals, children and limits. It borrows from the hist, which
 * must not change while the report lives. */
#pragma once
#include "base/idmap.h"
#include "hist/graph.h"

enum report_order { ORDER_PERIOD, ORDER_SAMPLES, ORDER_CHILDREN };

struct report_spec {
	enum report_order order;
	bool children;
	bool relative; /* shares are of what passed the filters */
	double percent_limit;
	uint64_t max_rows, min_samples; /* 0 for no limit */
	bool group; /* a row is shown for all events or for none */
	size_t sort_event; /* in a group, the event that decides the order */
	struct graph_spec graph;
};

/* A row, a subtotal, or an event's total. */
struct report_node {
	struct str text; /* see hist.h; once the report is built, its stack is spelt out */
	const struct tally *self;
	struct report_total *parent; /* NULL for an event's total */
	weight_t children;
	uint32_t stamp; /* the last path that it was counted for */
	bool hidden; /* by a limit */
	bool in_kernel; /* as a caller */
	uint16_t depth; /* the number of keys in text */
};

struct report_total {
	struct report_node node;
	struct tally sum;
	struct report_event *event;
	struct report_total *first_part, *next; /* the subtotals below it, in order */
	bool has_shown_rows;
};

struct report_event {
	struct str name;
	const struct hist_event *hist;
	struct report_total *total;
	weight_t base; /* what its shares are of */
	ARRAY(struct report_node *) rows; /* in order, the hidden ones too */
	size_t hidden_rows;
	struct amount hidden;
};

struct report {
	struct hist *hist;
	const struct report_spec *spec;
	struct report_event *events;
	size_t event_count;
	struct report_node *own_rows; /* one for each row of the hist */
	struct dict caller_rows; /* the text of rows that only callers have, to a report_node */
	struct dict totals; /* text to struct report_total */
	struct idmap starts; /* a shown row's address to its struct graph_starts */
	struct arena texts;
};

/* Fails if there is no sort_event. Either way, report_free is due. */
bool report_build(struct report *report, struct hist *hist, const struct report_spec *spec,
		  struct err *err);
void report_free(struct report *report);

/* For the builders: the row with this text, which is added if there is none. */
struct report_node *report_row(struct report *report, struct str text);

static inline struct amount report_amount(const struct report_node *node)
{
	return (struct amount){ node->self->samples, tally_period(node->self) };
}

/* What limits and thresholds are applied to. */
static inline weight_t report_weight(const struct report *report, const struct report_node *node)
{
	return report->spec->children ? node->children : tally_period(node->self);
}

/* The values of a node's keys, joined by TABs; absent at depth 0. */
static inline struct str report_keys(const struct report_node *node)
{
	struct str keys = node->text, event;

	str_split(&keys, '\t', &event);
	return keys;
}
