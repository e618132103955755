/* One stack in the course of being unwound. */
#pragma once
#include "unwind/rule.h"

struct walk {
	const struct unwind_sample *sample;
	struct machine machine;
	struct stack_copy stack;
	struct registers registers; /* of the frame at hand */
	uint64_t sampled_fp;
	bool interrupted; /* the frame at hand did not stop at a call */
	struct unwind_mapping mapping, previous_mapping;
	unwind_locate_fn *locate;
	void *context;
	uint64_t *frames;
	size_t count, limit;
};

static inline bool mapping_covers(const struct unwind_mapping *mapping, uint64_t address)
{
	return address - mapping->start < mapping->end - mapping->start;
}

/* Makes the address's mapping the current one. Stacks go to and fro between two files. */
static inline bool walk_enter(struct walk *walk, uint64_t address)
{
	if (mapping_covers(&walk->mapping, address))
		return true;
	struct unwind_mapping found = walk->previous_mapping;

	if (!mapping_covers(&found, address) && !walk->locate(walk->context, address, &found))
		return false;
	walk->previous_mapping = walk->mapping;
	walk->mapping = found;
	return true;
}

/* For an address in the current mapping. */
static inline const struct rule *walk_rule_at(const struct walk *walk, uint64_t address)
{
	static const struct rule none = { RULE_NONE };
	const struct unwind_mapping *mapping = &walk->mapping;

	if (!mapping->cfi)
		return &none;
	return cfi_rule(mapping->cfi, walk->sample->arch,
			address - mapping->start + mapping->offset);
}

/* Pointer authentication signs a return address in the bits that addresses do not use, and the
 * sample does not say how many those are. */
static inline bool walk_enter_signed(struct walk *walk, uint64_t *address)
{
	static const uint8_t widths[] = { 52, 48, 47, 42, 39 };

	for (size_t i = 0; walk->sample->arch == UNWIND_ARM64 && i < sizeof widths; i++) {
		uint64_t bare = *address & ((UINT64_C(1) << widths[i]) - 1);

		if (bare != *address && walk_enter(walk, *address = bare))
			return true;
	}
	return false;
}

/* What points to no code is no frame. */
static inline bool walk_add_frame(struct walk *walk, uint64_t address)
{
	if (walk->count == walk->limit ||
	    !(walk_enter(walk, address) || walk_enter_signed(walk, &address)))
		return false;
	walk->frames[walk->count++] = address;
	return true;
}

/* Whether the frame pointer holds the address of the caller's, which the return address follows. */
static inline bool walk_has_frame_record(const struct walk *walk, const struct rule *rule)
{
	if (rule->kind != RULE_SIMPLE || rule->fp == RULE_UNCHANGED ||
	    rule->return_address != (int64_t)rule->fp + 8)
		return false;
	if (rule->cfa_register == walk->machine.fp)
		return rule->cfa_offset == -rule->fp;
	/* gcc for arm64 describes frames by sp even when they have a record. */
	return walk->sample->arch == UNWIND_ARM64 && rule->cfa_register == ARM64_SP;
}

static inline bool walk_find_cfa(const struct walk *walk, const struct rule *rule, uint64_t *cfa)
{
	if (registers_get(&walk->registers, rule->cfa_register, cfa)) {
		*cfa += rule->cfa_offset;
		return true;
	}
	if (!walk_has_frame_record(walk, rule) ||
	    !registers_get(&walk->registers, walk->machine.fp, cfa))
		return false;
	*cfa -= rule->fp;
	return true;
}
