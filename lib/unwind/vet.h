/* Looks over CFI before libdw runs it. libdw makes room for the highest register that an entry
 * names, and copies that room for each remembered state: ten bytes can cost it gigabytes. */
#pragma once
#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/str.h"

/* Set the first three in a zeroed struct; they are borrowed. */
struct vet {
	const unsigned char *ident;
	Elf_Data *entries;
	bool is_eh_frame;

	struct str table; /* of the index, if there is one */
	uint64_t index_address, entries_address;
	enum { VET_UNSEEN, VET_MODEST, VET_GREEDY } all; /* for a section with no index */
};

/* Takes .eh_frame_hdr, so that only the entries in use need be looked at. False unless it is in the
 * usual form and in order; then libdw must not see it either. */
bool vet_take_index(struct vet *vet, struct str index, uint64_t index_address,
		    uint64_t entries_address);
/* Whether libdw may be asked about the address. */
bool vet_allows(struct vet *vet, uint64_t address);
