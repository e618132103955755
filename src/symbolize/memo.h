/* The answers already worked out for one address space, by the text of the address. */
#pragma once
#include "base/dict.h"
#include "base/ranges.h"

struct answer {
	struct str names; /* the fields dso, sym and symoff, each after a TAB */
	struct str extras; /* likewise, the fields that options add */
	uint64_t *unnamed; /* the count to which each such sample adds, or NULL */
};

/* What all memos share. */
struct memo_account {
	size_t bytes;
	uint64_t epoch; /* changes whenever any answer is withdrawn */
};

enum memo_basis { BASIS_MAPPINGS, BASIS_SYMBOLS, BASES };

struct memo {
	struct dict answers; /* of struct answer, by ip */
	struct dict frames; /* of struct str: a raw frame's named ones, each followed by ; */
	struct arena texts;
	struct ranges bases[BASES]; /* the addresses on whose meaning the answers rest */
	struct memo_account *account;
	size_t bytes;
};

void memo_init(struct memo *memo, struct memo_account *account);
/* Leaves it empty and ready for use. */
void memo_clear(struct memo *memo);

/* Both copy the texts. The result lives until the memo is cleared. */
const struct answer *memo_add_answer(struct memo *memo, struct str ip, struct answer answer);
const struct str *memo_add_frame(struct memo *memo, struct str raw, struct str named);

/* A change elsewhere, as when a program loads a library or compiles a function, costs nothing. */
void memo_rely_on(struct memo *memo, enum memo_basis basis, uint64_t start, uint64_t end);
void memo_rely_on_gap(struct memo *memo, enum memo_basis basis, uint64_t address);
void memo_note_change(struct memo *memo, enum memo_basis basis, uint64_t start, uint64_t end);
