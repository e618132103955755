/* The call graphs of a histogram's rows, as the lines that go below each. */
#pragma once
#include "base/array.h"
#include "base/buf.h"

struct callgraph_node {
	struct str line, figure, period, frames;
	uint32_t depth; /* from 1 in a tree; 0 for a whole chain */
	bool has_next_sibling;
};

/* A zeroed callgraph is empty. */
struct callgraph {
	ARRAY(struct callgraph_node) nodes;
	enum { CALLGRAPH_PERCENT, CALLGRAPH_PERIOD, CALLGRAPH_COUNT } figure;
	bool folded;
};

/* Takes the #callgraph line. */
void callgraph_take_style(struct callgraph *graph, struct str line);
/* Takes a #call or #chain line, which it borrows. Fails for one that fits no tree. */
bool callgraph_add(struct callgraph *graph, struct str line, bool starts_row, struct err *err);
/* Draws one row's nodes. */
void callgraph_draw(const struct callgraph *graph, size_t first, size_t count, struct buf *out);
void callgraph_free(struct callgraph *graph);
