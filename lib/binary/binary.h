/* The functions of one ELF file. Tables are read on first need, and names only when they are hit.
 * A damaged file has fewer functions. So has one that is rewritten while it is open: whatever
 * had yet to be read from it is lost, and never taken from the new contents. */
#pragma once
#include <stdint.h>

#include "base/str.h"

struct function {
	struct str
		name; /* not demangled; "puts@plt" for a stub; empty if only .eh_frame knows it */
	struct str
		source; /* empty unless it is needed to tell static functions of one name apart */
	uint64_t offset, size; /* in the file */
	uint64_t vaddr; /* the ELF address of offset */
};

struct binary;

/* Owns both descriptors from now on. debug_fd is from debugfile_find, or -1. NULL if fd is not
 * an ELF file with something to load. */
struct binary *binary_new(int fd, int debug_fd);
void binary_free(struct binary *binary);

/* The function that covers a file offset or an ELF address. It lives, at the same place for all
 * its addresses, as long as the binary. NULL between functions. */
const struct function *binary_function_at(struct binary *binary, uint64_t offset);
const struct function *binary_function_at_vaddr(struct binary *binary, uint64_t vaddr);
/* False outside the loaded parts of the file. */
bool binary_vaddr_of(const struct binary *binary, uint64_t offset, uint64_t *vaddr);
/* The ELF address that lies at this distance, which may wrap, from the start of a mapping of the
 * binary's code; false if the binary does not reach there. */
bool binary_vaddr_near(const struct binary *binary, uint64_t mapped_offset, uint64_t mapped_size,
		       uint64_t distance, uint64_t *vaddr);
/* As for a function. Variables are not among what binary_release reads. */
const struct function *binary_variable_at_vaddr(struct binary *binary, uint64_t vaddr);
/* The ELF address of a code symbol, by a search through all names. */
bool binary_find_symbol(struct binary *binary, struct str name, uint64_t *vaddr);

/* Calls back for each named function, in order of address. */
void binary_each_function(struct binary *binary, void (*visit)(const struct function *, void *),
			  void *context);

/* Whether it has no symbols but those that it exports. */
bool binary_is_stripped(struct binary *binary);

/* Borrowed; -1 after binary_release, or if there is no debug file. */
int binary_fd(const struct binary *binary);
int binary_debug_fd(const struct binary *binary);
/* Whether a file has been written to since binary_new. */
bool binary_has_changed(const struct binary *binary);
/* Reads all that a look-up can need, and closes the descriptors. */
void binary_release(struct binary *binary);
