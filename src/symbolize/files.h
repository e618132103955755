/* What the #mmap lines of one section map, and what its #sym lines say about files. */
#pragma once
#include "builds.h"
#include "given.h"
#include "memo.h"

/* The #sym lines of one identity. */
struct file_names {
	struct given given;
	struct ranges missed; /* a new line for one of these offsets may change a known answer */
	uint64_t last_line; /* of those lines; looking ahead takes them early */
	bool awaited; /* looking ahead has been given up */
	bool in_use; /* during a sweep */
};

enum file_kind {
	FILE_ORDINARY,
	FILE_ANONYMOUS, /* only a JIT can name it */
	FILE_DATA, /* not code, whether it is a file or not */
	FILE_SPECIAL, /* the kernel's: [vdso] and the like */
};

struct file {
	enum file_kind kind;
	struct memo *memo; /* once it has been hit */
	struct str dso, identity;
	struct str path; /* with a NUL after it */
	struct file_names *names;
	struct build *build; /* likewise */
	int trouble; /* why the build was not found, as builds_find says; 0 before it is tried */
	bool was_hit;
	bool in_use; /* set before a sweep */
	char texts[]; /* of path and identity */
};

struct files {
	struct dict by_mapping, names; /* of pointers */
};

void files_init(struct files *files);
/* Results live until a sweep finds them unused. */
struct file *files_get(struct files *files, struct str identity, struct str path, bool is_data);
struct file_names *files_names(struct files *files, struct str identity);
/* Drops the #sym lines of an identity, unless one has been taken from after this line. */
void files_forget_names(struct files *files, struct str identity, uint64_t line_number);
/* Frees the files that are not in_use, and marks the builds of the others as in_use. */
void files_sweep(struct files *files);
void files_clear_memos(struct files *files);
/* Leaves the set empty and ready for use. */
void files_clear(struct files *files);

/* NULL if it is not on this machine. Valid until the next call. */
struct binary *file_binary(struct file *file, struct builds *builds);
