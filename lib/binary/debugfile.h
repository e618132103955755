/* Where the other files of a build are kept: its separate debug file, and copies of itself.
 * Each search gives a descriptor that the caller owns, checked to be of that build, or -1. */
#pragma once
#include "binary/elffile.h"

struct debug_search {
	int root; /* as for elffile_open: the tree in which the binary's own path is valid */
	char *const *dirs; /* searched before /usr/lib/debug; NULL, or ends with NULL */
};

/* The separate debug file of the binary that is open as fd and was mapped as path: by build id,
 * then in perf's build-id cache, then by debuglink, then by its name in search->dirs. */
int debugfile_find(int fd, const char *path, const struct debug_search *search);
int debugfile_find_by_build_id(struct str build_id, const struct debug_search *search);

/* The binary itself (or the vDSO), by its build id alone. */
int debugfile_find_copy(struct str build_id, const struct debug_search *search);

/* The file of this name ("kallsyms") under the build id in perf's cache, unchecked. */
int debugfile_open_cached(struct str build_id, const char *name);
