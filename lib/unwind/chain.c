#include "unwind/chain.h"

static uint64_t chain_entry(const struct walk *walk, size_t index)
{
	uint64_t entry;

	memcpy(&entry, walk->sample->chain.ptr + 8 * index, sizeof entry);
	return entry;
}

/* The kernel followed frame pointers from the sampled one, whatever the code kept in them. Walking
 * the copy in the same way finds which of its entries was read from the record at fp; 0 if none. */
static size_t find_in_chain(const struct walk *walk, uint64_t fp)
{
	size_t length = walk->sample->chain.len / 8;
	uint64_t at = walk->sampled_fp, pc;

	for (size_t index = 1; index < length; index++) {
		if (at == fp)
			return index;
		if (!stack_copy_read(&walk->stack, at + 8, &pc) ||
		    (pc ^ chain_entry(walk, index)) << 32 ||
		    !stack_copy_read(&walk->stack, at, &at))
			break;
	}
	return 0;
}

static bool chain_holds_caller(const struct walk *walk, const struct rule *rule)
{
	if (rule->kind == RULE_GO)
		return rule->cfa_offset > 8 && !(walk->interrupted && walk->count == 1);
	return rule->kind == RULE_NONE || walk_has_frame_record(walk, rule);
}

bool chain_follow(struct walk *walk, const struct rule *rule)
{
	uint64_t fp, cfa, unused;

	if (!chain_holds_caller(walk, rule) ||
	    !registers_get(&walk->registers, walk->machine.fp, &fp) || fp % 8 ||
	    stack_copy_read(&walk->stack, fp + 8, &unused) ||
	    (rule->kind != RULE_GO && fp < walk->registers.values[walk->machine.sp]) ||
	    (rule->kind == RULE_SIMPLE && walk_find_cfa(walk, rule, &cfa) && cfa + rule->fp != fp))
		return false;
	size_t index = find_in_chain(walk, fp);

	/* For a uprobe on a function's entry, the kernel adds the caller that it would miss. */
	if (!index ||
	    (index == 1 && walk->count > 1 && chain_entry(walk, 1) - 1 == walk->frames[1]))
		return false;
	while (chain_holds_caller(walk, rule) && index < walk->sample->chain.len / 8 &&
	       walk_add_frame(walk, chain_entry(walk, index++) - 1))
		rule = walk_rule_at(walk, walk->frames[walk->count - 1]);
	/* A goroutine's entry has no frame, and the kernel found no record beyond it. */
	return rule->kind == RULE_OUTERMOST || (rule->kind == RULE_GO && rule->cfa_offset == 8 &&
						index == walk->sample->chain.len / 8);
}

void chain_add_all(struct walk *walk)
{
	while (walk->count < walk->sample->chain.len / 8 &&
	       walk_add_frame(walk, chain_entry(walk, walk->count) - 1))
		continue;
}
