/* One ELF file's call frame information: where, at each address, the caller's registers are.
 * Each address's rule is compiled once. What is needed is copied out of the file when it is
 * opened, so a file that changes or shrinks later does no harm. */
#pragma once
#include <stddef.h>

struct cfi;

/* fd stays the caller's, who may close it at once; for the vDSO, pass a memfd of its image.
 * NULL when it is no 64-bit ELF file for x86-64 or arm64. A file with no CFI opens all the same. */
struct cfi *cfi_open(int fd);
/* Accepts NULL. */
void cfi_close(struct cfi *cfi);
