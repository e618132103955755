/* What is at an address. */
#pragma once
#include "lacks.h"
#include "space.h"

struct section;

/* Its texts are raw bytes, and valid until the next look-up. */
struct place {
	struct str dso, identity;
	struct function function; /* if size is 0, there is none */
	uint64_t symoff;
	uint64_t vaddr; /* the ELF address, or NO_VADDR */
	struct build *build; /* in which vaddr can be looked up, or NULL */
	unsigned flags; /* of enum frame_flag */
	enum lack lack; /* why it has no name */
	const struct file *file; /* that lacks it, or NULL */
};

struct place place_unknown(enum lack lack);
/* May look ahead in the input, and so may clear memos. */
struct place place_in_space(struct section *section, struct space *space, uint64_t address);
