/* The call graph of one row. No tree is kept: the row's paths are split by their next frame, and
 * only the parts above the threshold are followed. */
#pragma once
#include "hist/hist.h"

enum graph_mode {
	GRAPH_NONE,
	GRAPH_ABSOLUTE,
	GRAPH_FRACTAL,
	GRAPH_FLAT,
	GRAPH_FOLDED,
	GRAPH_MODES
};

struct graph_spec {
	enum graph_mode mode;
	double threshold; /* percent */
	uint64_t max_chains; /* in one row; 0 for no limit */
	bool from_caller; /* chains run from callers to callees */
	bool by_location; /* calls from two places in a function stay apart */
	bool has_branches; /* the stacks hold taken branches */
};

struct graph_start {
	const struct hist_path *path;
	uint32_t skipped; /* frames, in the order of the graph, before the row's own */
};

struct graph_starts {
	ARRAY(struct graph_start);
};

/* Of the branches that were taken from a node. */
struct graph_branches {
	uint64_t taken, predicted, mispredicted, aborts;
	uint64_t timed; /* those of which the hardware gave the cycles */
	double cycles;
};

/* A node of a tree or, in the flat modes, a whole chain. */
struct graph_node {
	const struct stack_frame *const *frames; /* from the root to it */
	size_t depth; /* their number */
	struct amount amount;
	double share;
	struct graph_branches branches; /* in a tree */
};

typedef void graph_visit_fn(const struct graph_node *node, void *context);

/* Visits in the order of the report. base is the event's weight, and row_weight the row's. */
void graph_walk(const struct graph_spec *spec, const struct graph_starts *starts, weight_t base,
		weight_t row_weight, graph_visit_fn *visit, void *context);

/* Where a stack holds the frame at this position in the order of the graph. */
static inline const struct stack_frame *const *
graph_frame(const struct graph_spec *spec, const struct stack *stack, size_t position)
{
	return &stack->frames[spec->from_caller ? position : stack->count - 1 - position];
}
