/* The DWARF of one file, read into memory for libdw, with the file that dwz made it share. */
#pragma once
#include <elfutils/libdw.h>

#include "base/array.h"
#include "base/ranges.h"
#include "binary/debugfile.h"

struct dwarffile {
	Dwarf *dwarf;
	struct ranges code; /* the executable sections */
	char *folder; /* where the file is; NULL if unknown */
	size_t size; /* of what was read */
	Elf *elf;
	ARRAY(void *) expanded;
	struct dwarffile *shared;
};

bool dwarffile_is_in(int fd);
/* NULL if libdw refuses it. fd is not needed afterwards. */
struct dwarffile *dwarffile_read(int fd, const struct debug_search *search);
/* Accepts NULL. */
void dwarffile_free(struct dwarffile *file);
