/* The binaries found on this machine: one for each build, whatever paths and processes share it.
 * Descriptors and parsed tables are bounded; the builds that were used longest ago give way. */
#pragma once
#include "base/dict.h"
#include "binary/binary.h"
#include "options.h"

struct build {
	struct binary *binary; /* NULL until it is found, and after it has given way */
	char *path; /* as it was mapped when it was found */
	struct identity identity;
	uint64_t last_use;
	bool in_use; /* set before a sweep */
};

struct builds {
	const struct options *options;
	struct dict all; /* of pointers */
	ARRAY(struct build *) parsed;
	size_t most_open;
	uint64_t uses;
	bool warned_of_servers;
};

void builds_init(struct builds *builds, const struct options *options);

/* Lives until a sweep finds it unused. identity is as the stream has it, and may be empty. */
struct build *builds_get(struct builds *builds, struct str identity, struct str path);

/* Looks for the build at path, and then by its build id. A failure leaves in errno why the path
 * would not do: ESTALE for another build, ENOEXEC for what is not ELF. It may free the binary of
 * any other build. */
bool builds_find(struct builds *builds, struct build *build, struct str identity, const char *path);
/* Takes over fd as the build's file. */
bool builds_adopt(struct builds *builds, struct build *build, int fd, const char *path);
void builds_drop(struct builds *builds, struct build *build);
/* Frees the builds that are neither in_use nor parsed. */
void builds_sweep(struct builds *builds);
/* New descriptors, which the caller owns, of a found build's file and its debug file; or -1. */
int builds_reopen(struct builds *builds, const struct build *build, int *debug_fd);
/* From debuginfod, if the user has asked for that; or -1. */
int builds_fetch(struct builds *builds, enum debuginfod_kind kind, struct str identity);

static inline bool build_survives_sweep(const struct build *build)
{
	return build->in_use || build->binary;
}

static inline struct binary *builds_use(struct builds *builds, struct build *build)
{
	build->last_use = ++builds->uses;
	return build->binary;
}
