/* Bulk output to a pipe, as pages that are given away. For write() the kernel allocates, clears and
 * charges every 4 KB while it holds the pipe's lock; slices of a huge page cost half as much.
 * A page is never used again, so what is in the pipe cannot change, whatever the reader does. */
#pragma once
#include "base/str.h"

/* A zeroed one only writes. */
struct gifts {
	bool are_welcome; /* the descriptor is a pipe */
	size_t bulk; /* the bytes that have gone in large writes */
	char *page;
	size_t used;
};

/* Like file_write_all. */
bool gifts_write(struct gifts *gifts, int fd, struct str bytes);
