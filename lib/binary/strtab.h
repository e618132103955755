/* An ELF string table. A small one is read whole; of a large one, only what is asked for. */
#pragma once
#include "binary/elffile.h"

struct strtab {
	int fd; /* borrowed; not used once the table is whole */
	uint64_t file_offset, size;
	struct buf window;
	uint64_t window_start;
	uint64_t scattered_reads;
};

/* The section of this index in elf, which reads from fd, or from memory if that is -1. */
struct strtab strtab_open(Elf *elf, size_t index, int fd);
/* Valid until the next call; empty if it cannot be read. */
struct str strtab_get(struct strtab *table, uint64_t offset);
bool strtab_is_whole(const struct strtab *table);
void strtab_read_whole(struct strtab *table);
void strtab_close(struct strtab *table);
