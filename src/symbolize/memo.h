/* Answers that have been worked out already. Those for a file are kept by offset, and serve all
 * processes; those for the kernel, and for the rest of a process, are kept by address. */
#pragma once
#include "reliance.h"
#include "texts.h"

enum memo_kind {
	MEMO_NAMES, /* dso, sym and symoff, each after a TAB; tagged by lacks_unnamed */
	MEMO_EXTRAS, /* likewise, the fields that options add */
	MEMO_FRAMES, /* the frames of the address, each followed by a semicolon */
	MEMO_BRANCH_ENDS, /* its three parts of a branch; tagged if the address must follow */
	MEMO_KINDS,
};

/* What all memos share. */
struct memo_account {
	size_t bytes;
	uint64_t epoch; /* changes whenever any answer is withdrawn */
};

enum memo_basis { BASIS_MAPPINGS, BASIS_SYMBOLS, BASES };

struct memo {
	struct texts texts[MEMO_KINDS];
	struct ranges bases[BASES]; /* the addresses on whose meaning the answers rest */
	struct memo_account *account;
	size_t bytes;
	uint64_t clears;
};

/* Where the answers for an address are kept. */
struct spot {
	struct memo *memo;
	uint64_t key;
};

void memo_init(struct memo *memo, struct memo_account *account);
/* Leaves it empty and ready for use. */
void memo_clear(struct memo *memo);

const struct text *memo_add(struct spot spot, enum memo_kind kind, struct str text, uint32_t tag);

static inline const struct text *memo_find(struct spot spot, enum memo_kind kind)
{
	return texts_find(&spot.memo->texts[kind], spot.key);
}

static inline void memo_note_change(struct memo *memo, enum memo_basis basis, uint64_t start,
				    uint64_t end)
{
	if (reliance_is_broken(&memo->bases[basis], start, end))
		memo_clear(memo);
}
