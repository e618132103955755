#include "render/callgraph.h"

#include <errno.h>
#include <sys/param.h>

#include "base/num.h"
#include "render/text.h"
#include "stream/meta.h"

#define MARGIN "            "

void callgraph_take_style(struct callgraph *graph, struct str line)
{
	struct str value = meta_get(line, "value");

	graph->folded = str_is(meta_get(line, "mode"), "folded");
	graph->figure = str_is(value, "period")	 ? CALLGRAPH_PERIOD
			: str_is(value, "count") ? CALLGRAPH_COUNT
						 : CALLGRAPH_PERCENT;
}

/* The nodes stepped over here are never visited again from this depth, so the cost is in
 * proportion to what is drawn. */
static void mark_elder_sibling(struct callgraph *graph, uint32_t depth)
{
	struct callgraph_node *node = array_last(&graph->nodes);

	while (node->depth > depth)
		node--;
	if (node->depth == depth)
		node->has_next_sibling = true;
}

bool callgraph_add(struct callgraph *graph, struct str line, bool starts_row, struct err *err)
{
	static const char *const figures[] = { "share", "period", "samples" };
	bool in_tree = str_is(meta_name(line), "call");
	uint32_t before = starts_row ? 0 : array_last(&graph->nodes)->depth;
	uint64_t depth = 0;

	if (in_tree && (!meta_get_u64(line, "depth", &depth) || !depth || depth > before + 1))
		return fail(err, EINVAL, "this #call has no parent: its depth must be from 1 to %u",
			    before + 1);
	if (!starts_row && in_tree != (before > 0))
		return fail(err, EINVAL, "one row has both #call and #chain lines");
	if (in_tree && !starts_row)
		mark_elder_sibling(graph, (uint32_t)depth);
	array_push(&graph->nodes,
		   (struct callgraph_node){
			   line, meta_get(line, figures[graph->figure]), meta_get(line, "period"),
			   meta_get(line, in_tree ? "frame" : "stack"), (uint32_t)depth });
	return true;
}

/* To the right of width cells, and then a blank. */
static void add_figure(const struct callgraph *graph, struct str figure, size_t width,
		       struct buf *out)
{
	size_t start = out->len;
	double share;

	if (graph->figure == CALLGRAPH_PERCENT && num_parse_real(figure, &share))
		text_add_share(out, share, 100);
	else
		text_add_name(out, figure);
	size_t length = out->len - start, padding = width - MIN(length, width);

	buf_add_repeated(out, ' ', padding + 1);
	memmove(out->data + start + padding, out->data + start, length);
	memset(out->data + start, ' ', padding);
}

/* Of the branches that a node stands for, in a branch history. */
static void add_branches(struct str line, struct buf *out)
{
	uint64_t count, aborts = 0;
	double figure;

	if (!meta_get_u64(line, "branches", &count))
		return;
	buf_add(out, STR(" (taken "));
	text_add_count(out, count, "time");
	if (num_parse_real(meta_get(line, "predicted"), &figure)) {
		buf_add(out, STR(", predicted "));
		text_add_share(out, figure, 100);
	}
	if (meta_get_u64(line, "aborts", &aborts) && aborts) {
		buf_add(out, STR(", "));
		text_add_count(out, aborts, "abort");
	}
	if (num_parse_real(meta_get(line, "cycles"), &figure)) {
		buf_add(out, STR(", "));
		text_add_decimal(out, figure, 1);
		buf_add(out, STR(" cycles"));
	}
	buf_add_char(out, ')');
}

static void draw_chain(const struct callgraph *graph, const struct callgraph_node *node,
		       size_t width, struct buf *out)
{
	struct str frames = node->frames;

	buf_add(out, STR(MARGIN));
	add_figure(graph, node->figure, width, out);
	if (graph->folded) {
		text_add_stack(out, frames);
		add_branches(node->line, out);
		buf_add_char(out, '\n');
		return;
	}
	for (struct str frame; str_split(&frames, ';', &frame);) {
		text_add_frame(out, frame);
		if (!frames.ptr)
			add_branches(node->line, out);
		buf_add_char(out, '\n');
		if (frames.ptr)
			buf_add_repeated(out, ' ', strlen(MARGIN) + width + 1);
	}
}

/* Only a fork indents, so that a deep stack stays on the screen. A frame that weighs as much as
 * its parent has no figure. */
static void draw_tree(const struct callgraph *graph, const struct callgraph_node *nodes,
		      size_t count, size_t width, struct buf *out)
{
	AUTO_FREE size_t *rails_at = xcalloc(count + 1, sizeof *rails_at);
	SCOPED(buf_free) struct buf rails = { 0 };

	buf_add(&rails, STR(MARGIN));
	rails_at[0] = rails.len;
	for (const struct callgraph_node *node = nodes; node < nodes + count; node++) {
		bool only_child =
			(node == nodes || node[-1].depth < node->depth) && !node->has_next_sibling;

		rails.len = rails_at[node->depth - 1];
		buf_add(out, buf_str(&rails));
		if (!only_child) {
			buf_add_text(out, node->has_next_sibling ? "|-" : "`-");
			buf_add_text(&rails, node->has_next_sibling ? "| " : "  ");
		}
		rails_at[node->depth] = rails.len;
		if (only_child && node > nodes && str_equal(node->period, node[-1].period))
			buf_add_repeated(out, ' ', width + 1);
		else
			add_figure(graph, node->figure, width, out);
		text_add_frame(out, node->frames);
		add_branches(node->line, out);
		buf_add_char(out, '\n');
	}
}

void callgraph_draw(const struct callgraph *graph, size_t first, size_t count, struct buf *out)
{
	if (!count)
		return;
	const struct callgraph_node *nodes = &graph->nodes.items[first];
	size_t width =
		graph->figure == CALLGRAPH_PERCENT ? strlen("100.00%") : nodes->figure.len + 1;

	if (nodes->depth)
		draw_tree(graph, nodes, count, width, out);
	else
		for (size_t i = 0; i < count; i++)
			draw_chain(graph, &nodes[i], width, out);
	buf_add_char(out, '\n');
}

void callgraph_free(struct callgraph *graph)
{
	array_free(&graph->nodes);
}
