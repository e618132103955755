#include "hist/graph.h"

#include <sys/param.h>

/* A path, on its way down the graph. */
struct strand {
	const struct stack_frame *next; /* NULL at its end */
	struct graph_start start;
};

/* Neighbouring strands with the same next frame. */
struct branch {
	struct strand *strands;
	size_t count;
	struct amount amount;
};

struct walk {
	const struct graph_spec *spec;
	weight_t base;
	graph_visit_fn *visit;
	void *context;
	uint64_t chains_left;
	ARRAY(const struct stack_frame *) frames; /* from the root to where the walk is */
	ARRAY(struct graph_node) chains; /* in the flat modes */
	struct arena arena; /* for their frames */
};

static int compare_strands(const void *left, const void *right)
{
	const struct strand *a = left, *b = right;

	return COMPARE((uintptr_t)a->next, (uintptr_t)b->next);
}

static int compare_branches(const void *left, const void *right)
{
	const struct branch *a = left, *b = right;

	return COMPARE(b->amount.period, a->amount.period)
		       ?: str_compare(a->strands->next->text, b->strands->next->text);
}

static int compare_chains(const void *left, const void *right)
{
	const struct graph_node *a = left, *b = right;
	int order = COMPARE(b->amount.period, a->amount.period);

	for (size_t i = 0; !order && i < MIN(a->depth, b->depth); i++)
		order = str_compare(a->frames[i]->text, b->frames[i]->text);
	return order ?: COMPARE(a->depth, b->depth);
}

/* Moves each strand on to its frame at the walk's depth, and brings equal ones together. */
static void advance(const struct walk *walk, struct strand *strands, size_t count)
{
	bool forks = false;

	for (struct strand *strand = strands; strand < strands + count; strand++) {
		const struct stack *stack = strand->start.path->stack;
		size_t position = strand->start.skipped + walk->frames.count;

		strand->next =
			position < stack->count ? graph_frame(walk->spec, stack, position) : NULL;
		if (strand->next && !walk->spec->by_location)
			strand->next = strand->next->function;
		forks |= strand->next != strands->next;
	}
	if (forks)
		qsort(strands, count, sizeof *strands, compare_strands);
}

static struct branch first_branch(struct strand *strands, size_t count)
{
	struct branch branch = { strands };

	for (; branch.count < count && strands[branch.count].next == strands->next; branch.count++)
		amount_add(&branch.amount, strands[branch.count].start.path->amount);
	return branch;
}

static struct graph_node node_here(const struct walk *walk, struct amount amount, weight_t whole)
{
	return (struct graph_node){ walk->frames.items, walk->frames.count, amount,
				    weight_percent(amount.period, whole) };
}

static void keep_chain(struct walk *walk, struct amount amount)
{
	struct graph_node chain = node_here(walk, amount, walk->base);
	size_t size = chain.depth * sizeof *chain.frames;

	chain.frames = memcpy(arena_alloc(&walk->arena, size), chain.frames, size);
	array_push(&walk->chains, chain);
}

static void descend(struct walk *walk, struct branch trunk)
{
	bool is_tree = walk->spec->mode == GRAPH_ABSOLUTE || walk->spec->mode == GRAPH_FRACTAL;
	weight_t whole = walk->spec->mode == GRAPH_FRACTAL ? trunk.amount.period : walk->base;
	ARRAY(struct branch) branches = { 0 };

	advance(walk, trunk.strands, trunk.count);
	for (size_t done = 0; done < trunk.count;) {
		struct branch branch = first_branch(trunk.strands + done, trunk.count - done);

		done += branch.count;
		if (!weight_reaches(branch.amount.period, whole, walk->spec->threshold))
			continue;
		if (branch.strands->next)
			array_push(&branches, branch);
		else if (!is_tree && walk->frames.count)
			keep_chain(walk, branch.amount);
	}
	if (is_tree && !branches.count)
		walk->chains_left--;
	array_sort(&branches, compare_branches);
	for (size_t i = 0; i < branches.count && walk->chains_left; i++) {
		array_push(&walk->frames, branches.items[i].strands->next);
		struct graph_node node = node_here(walk, branches.items[i].amount, whole);

		if (is_tree)
			walk->visit(&node, walk->context);
		descend(walk, branches.items[i]);
		walk->frames.count--;
	}
	array_free(&branches);
}

void graph_walk(const struct graph_spec *spec, const struct graph_starts *starts, weight_t base,
		weight_t row_weight, graph_visit_fn *visit, void *context)
{
	struct walk walk = { spec, base, visit, context, spec->max_chains ?: UINT64_MAX };
	AUTO_FREE struct strand *strands = xcalloc(starts->count, sizeof *strands);

	for (size_t i = 0; i < starts->count; i++)
		strands[i].start = starts->items[i];
	descend(&walk, (struct branch){ strands, starts->count, { .period = row_weight } });
	array_sort(&walk.chains, compare_chains);
	for (size_t i = 0; i < MIN(walk.chains.count, walk.chains_left); i++)
		visit(&walk.chains.items[i], context);
	array_free(&walk.chains);
	array_free(&walk.frames);
	arena_free(&walk.arena);
}
