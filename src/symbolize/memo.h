/* The answers already worked out for one address space, by the text of the address. */
#pragma once
#include "reliance.h"
#include "texts.h"

enum memo_kind {
	MEMO_NAMES, /* the fields dso, sym and symoff, each after a TAB; tagged by lacks_unnamed
		     */
	MEMO_EXTRAS, /* likewise, the fields that options add */
	MEMO_FRAMES, /* the frames of the address, each followed by a semicolon */
	MEMO_BRANCH_ENDS, /* its three parts of a branch, each followed by a backquote */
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

void memo_init(struct memo *memo, struct memo_account *account);
/* Leaves it empty and ready for use. */
void memo_clear(struct memo *memo);

const struct text *memo_add(struct memo *memo, enum memo_kind kind, struct address_key key,
			    struct str text, uint32_t tag);

static inline void memo_note_change(struct memo *memo, enum memo_basis basis, uint64_t start,
				    uint64_t end)
{
	if (reliance_is_broken(&memo->bases[basis], start, end))
		memo_clear(memo);
}
