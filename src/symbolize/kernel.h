/* The kernel of one section: what its lines say, and the tables on this machine that fit it. */
#pragma once
#include "place.h"

struct kernel_map {
	uint64_t start;
	struct str dso, build_id;
};

/* A table that holds for this kernel once shift is taken from an address. */
struct shifted_kallsyms {
	const struct kallsyms *table; /* or NULL */
	uint64_t shift;
};

struct kernel {
	struct memo memo;
	struct buf release, build_id, anchor;
	uint64_t anchor_address; /* 0 if it is not known */
	struct ranges maps; /* owned by a struct kernel_map */
	struct arena arena;
	struct given given;
	bool was_hit;

	bool sought_kallsyms, sought_image;
	struct shifted_kallsyms kallsyms;
	struct kallsyms cached; /* perf's copy */
	struct build *image; /* a vmlinux of this build, or NULL */
	uint64_t image_shift;
};

void kernel_init(struct kernel *kernel, struct memo_account *account);
/* Leaves it as kernel_init does. */
void kernel_clear(struct kernel *kernel);

/* From a #kernel line. */
void kernel_describe(struct kernel *kernel, struct str line);
void kernel_map(struct kernel *kernel, uint64_t start, uint64_t end, struct str dso,
		struct str build_id);
void kernel_add_function(struct kernel *kernel, const struct given_function *function);

struct place kernel_place(struct section *section, uint64_t address);
