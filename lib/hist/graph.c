#include "hist/graph.h"

#include <sys/param.h>

#include "base/idmap.h"
#include "hist/branches.h"

/* A path on its way down the graph, with a copy of all that is needed of it at each step. */
struct strand {
	const struct stack_frame *const *first; /* its frame at the root */
	uint32_t length;
	uint32_t branch; /* that it takes at the current fork */
	struct amount amount;
};

/* The strands that have the same next frame. */
struct branch {
	const struct stack_frame *frame; /* NULL for those that have ended */
	struct strand *strands;
	size_t count;
	struct amount amount;
};

struct branches {
	ARRAY(struct branch);
};

struct walk {
	const struct graph_spec *spec;
	weight_t base;
	graph_visit_fn *visit;
	void *context;
	uint64_t chains_left;
	struct strand *spare; /* room for all strands */
	ARRAY(const struct stack_frame *) frames; /* from the root to where the walk is */
	ARRAY(struct graph_node) chains; /* in the flat modes */
	struct arena arena; /* for their frames */
};

static int compare_branches(const void *left, const void *right)
{
	const struct branch *a = left, *b = right;

	return COMPARE(b->amount.period, a->amount.period)
		       ?: str_compare(a->frame->text, b->frame->text);
}

static int compare_chains(const void *left, const void *right)
{
	const struct graph_node *a = left, *b = right;
	int order = COMPARE(b->amount.period, a->amount.period);

	for (size_t i = 0; !order && i < MIN(a->depth, b->depth); i++)
		order = str_compare(a->frames[i]->text, b->frames[i]->text);
	return order ?: COMPARE(a->depth, b->depth);
}

static const struct stack_frame *frame_at(const struct walk *walk, const struct strand *strand,
					  size_t depth)
{
	return strand->first[walk->spec->from_caller ? (ptrdiff_t)depth : -(ptrdiff_t)depth];
}

static const struct stack_frame *next_frame(const struct walk *walk, const struct strand *strand)
{
	if (!strand->first || walk->frames.count >= strand->length)
		return NULL;
	const struct stack_frame *frame = frame_at(walk, strand, walk->frames.count);

	return walk->spec->by_location ? frame->place : frame->function;
}

/* The place of the frame's branch, which is added if it is new. places holds them from 1. */
static uint32_t branch_for(struct branches *branches, struct idmap *places,
			   const struct stack_frame *frame)
{
	if (branches->count && branches->items[0].frame == frame)
		return 0;
	uintptr_t place = (uintptr_t)idmap_get(places, (uintptr_t)frame);

	if (place && place <= branches->count)
		return (uint32_t)place - 1;
	array_push(branches, (struct branch){ frame });
	if (branches->count > 1)
		idmap_put(places, (uintptr_t)frame, (void *)branches->count);
	return (uint32_t)branches->count - 1;
}

/* Splits the strands of trunk by their next frames, and brings those of each branch together. */
static struct branches fork_strands(const struct walk *walk, struct branch trunk)
{
	SCOPED(idmap_free) struct idmap places = { 0 };
	struct strand *end = trunk.strands + trunk.count, *room = trunk.strands;
	struct branches branches = { 0 };

	for (struct strand *strand = trunk.strands; strand < end; strand++) {
		strand->branch = branch_for(&branches, &places, next_frame(walk, strand));
		branches.items[strand->branch].count++;
		amount_add(&branches.items[strand->branch].amount, strand->amount);
	}
	array_each(branch, &branches) {
		room += branch->count;
		branch->strands = branches.count > 1 ? room : trunk.strands;
	}
	if (branches.count < 2)
		return branches;
	memcpy(walk->spare, trunk.strands, trunk.count * sizeof *walk->spare);
	for (size_t i = trunk.count; i--;)
		*--branches.items[walk->spare[i].branch].strands = walk->spare[i];
	return branches;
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

static struct graph_branches count_taken(const struct walk *walk, const struct branch *branch)
{
	struct graph_branches sum = { 0 };

	for (const struct strand *strand = branch->strands;
	     strand < branch->strands + branch->count; strand++) {
		const struct stack_frame *frame = frame_at(walk, strand, walk->frames.count - 1);
		uint64_t samples = frame->is_branch ? strand->amount.samples : 0;

		sum.taken += samples;
		sum.predicted += frame->branch_flags & BRANCH_PREDICTED ? samples : 0;
		sum.mispredicted += frame->branch_flags & BRANCH_MISPREDICTED ? samples : 0;
		sum.aborts += frame->branch_flags & BRANCH_ABORT ? samples : 0;
		sum.timed += frame->branch_cycles ? samples : 0;
		sum.cycles += (double)frame->branch_cycles * (double)samples;
	}
	return sum;
}

static void descend(struct walk *walk, struct branch trunk)
{
	bool is_tree = walk->spec->mode == GRAPH_ABSOLUTE || walk->spec->mode == GRAPH_FRACTAL;
	weight_t whole = walk->spec->mode == GRAPH_FRACTAL ? trunk.amount.period : walk->base;
	struct branches branches = fork_strands(walk, trunk);
	size_t followed = 0;

	array_each(branch, &branches) {
		if (!weight_reaches(branch->amount.period, whole, walk->spec->threshold))
			continue;
		if (branch->frame)
			branches.items[followed++] = *branch;
		else if (!is_tree && walk->frames.count)
			keep_chain(walk, branch->amount);
	}
	branches.count = followed;
	if (is_tree && !branches.count)
		walk->chains_left--;
	array_sort(&branches, compare_branches);
	for (size_t i = 0; i < branches.count && walk->chains_left; i++) {
		array_push(&walk->frames, branches.items[i].frame);
		struct graph_node node = node_here(walk, branches.items[i].amount, whole);

		if (is_tree && walk->spec->has_branches)
			node.branches = count_taken(walk, &branches.items[i]);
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
	AUTO_FREE struct strand *strands = xreallocarray(NULL, 2 * starts->count, sizeof *strands);
	struct walk walk = {
		spec, base, visit, context, spec->max_chains ?: UINT64_MAX, strands + starts->count
	};

	for (size_t i = 0; i < starts->count; i++) {
		const struct graph_start *start = &starts->items[i];
		const struct stack *stack = start->path->stack;

		strands[i] = (struct strand){
			stack->count ? graph_frame(spec, stack, start->skipped) : NULL,
			(uint32_t)stack->count - start->skipped, .amount = start->path->amount
		};
	}
	descend(&walk, (struct branch){ NULL, strands, starts->count, { .period = row_weight } });
	array_sort(&walk.chains, compare_chains);
	for (size_t i = 0; i < MIN(walk.chains.count, walk.chains_left); i++)
		visit(&walk.chains.items[i], context);
	array_free(&walk.chains);
	array_free(&walk.frames);
	arena_free(&walk.arena);
}
