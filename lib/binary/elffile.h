/* Other people's ELF files: opening them safely, and telling one build from another.
 * Nothing here maps a file, so one that is truncated under us gives a failed read, not SIGBUS. */
#pragma once
#include <fcntl.h>
#include <gelf.h>

#include "base/buf.h"
#include "base/mem.h"

/* A build id in hexadecimal, or the stamp of pmupipe(5). */
struct identity {
	char text[132];
	bool is_build_id;
};

/* Opens a regular file for reading; a FIFO or a device is refused (EINVAL) without being opened.
 * root is AT_FDCWD, or a folder such as /proc/PID/root that path and its symlinks cannot leave.
 * -1 leaves the cause in errno. */
int elffile_open(int root, const char *path);

/* What changes when a file is written to. Zeroed if fd is not open. */
struct file_state {
	uint64_t size, modified_ns;
};

struct file_state elffile_state(int fd);

/* The build id if the file has one, and otherwise its stamp. */
struct identity elffile_identity(int fd);
/* Whether the file has this build id or stamp. Any file matches an empty identity. */
bool elffile_matches(int fd, struct str identity);
/* As elffile_open, but another build is refused (ESTALE). */
int elffile_open_matching(int root, const char *path, struct str identity);
/* False for a stamp, and for whatever else a stream may hold in its place. */
bool elffile_is_build_id(struct str identity);
/* Appends bytes as lower-case hexadecimal: the spelling of a build id. */
void elffile_spell_build_id(struct buf *out, struct str bytes);

#define AUTO_ELF SCOPED(elffile_end)

/* A handle that reads from fd on demand. NULL if fd is negative or not ELF. */
Elf *elffile_begin(int fd);
void elffile_end(Elf **elf);

/* These accept NULL, and give NULL where there is no such thing in the file. */
Elf_Scn *elffile_section_named(Elf *elf, const char *name, GElf_Shdr *header);
Elf_Scn *elffile_section_of_type(Elf *elf, unsigned type, GElf_Shdr *header);
/* Uncompressed; it lives as long as the handle. */
Elf_Data *elffile_data(Elf_Scn *section);

static inline struct str elffile_bytes(const Elf_Data *data)
{
	return data ? (struct str){ data->d_buf, data->d_size } : (struct str){ 0 };
}
