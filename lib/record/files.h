/* The files that processes map: one entry for each build, however many processes and paths.
 *
 * In a live run each file is held open from its first mapping, within a bound. Where a later
 * stage could not reach it (it is deleted, private or in a container), the names of what is hit
 * are written as #sym lines; where it vanishes during the run, so are those of all earlier hits. */
#pragma once
#include "base/dict.h"
#include "record/processes.h"
#include "record/transcript.h"

struct mapped_file {
	char *identity; /* a build id, a stamp or "unknown" */
	bool has_build_id;
	char *path; /* of its first mapping */
	bool tracks_hits; /* if not, files_hit is of no use */

	int fd;
	bool tells_names, sought, sought_cfi, in_use;
	uint64_t used_at;
	ARRAY(struct public_path) public_paths;
	struct idmap hits, told; /* sets of offsets: those hit, and the functions written */
	struct binary *binary;
	struct cfi *cfi;
};

/* Set the first three in a zeroed struct; they are borrowed. */
struct files {
	const struct transcript_setup *setup;
	const struct processes *processes;
	struct buf *out;

	struct dict by_identity, by_inode; /* to struct mapped_file pointers */
	ARRAY(struct mapped_file *) all;
	struct mapped_file *vdso; /* our own, once it has been needed */
	size_t held, sweep_above;
	uint64_t uses;
};

/* The file of an MMAP record, whose path is given without " (deleted)"; NULL for anonymous memory.
 * An entry lives at least as long as some process has it among its mappings. */
struct mapped_file *files_map(struct files *files, const struct record *record, const char *path);
/* map is a mapping of the process with that pid, and is owned by a file. */
void files_note_hit(struct files *files, int32_t pid, const struct range *map, uint64_t offset);

static inline void files_hit(struct files *files, int32_t pid, const struct range *map,
			     uint64_t address)
{
	const struct mapped_file *file = map->owner;
	uint64_t offset = address - map->start + map->offset;

	if (file->tracks_hits && !idmap_get(&file->hits, offset))
		files_note_hit(files, pid, map, offset);
}

/* NULL if the file cannot be had. */
struct cfi *files_cfi(struct files *files, int32_t pid, const struct range *map);
/* Looks for files that have vanished. */
void files_refresh(struct files *files);
void files_free(struct files *files);
