/* The names of the kernel's code, which only a privileged stage can read, as #sym lines. */
#pragma once
#include "base/ranges.h"
#include "binary/kallsyms.h"
#include "record/transcript.h"

/* Set the first two in a zeroed struct; they are borrowed. */
struct kernel_names {
	const struct transcript_setup *setup;
	struct buf *out;

	bool loaded, missed;
	struct kallsyms table;
	struct ranges told;
	struct ranges_hints hints;
	struct buf modules; /* their names and places, when the table was read */
	uint64_t batch; /* of the last look at them */
};

/* Reads the table now, which takes the kernel tens of milliseconds, and writes #kernel. */
void kernel_names_start_live(struct kernel_names *names);
/* Writes what is needed to name this address. Modules are checked once in each batch. */
void kernel_names_hit(struct kernel_names *names, uint64_t address, uint64_t batch);
/* A KSYMBOL record: code that the kernel has generated. */
void kernel_names_add(struct kernel_names *names, const struct record *record);
void kernel_names_free(struct kernel_names *names);

/* A transcript_setup's load_kallsyms, for the running kernel. */
void kernel_load_running(void *context, struct kallsyms *table);
/* Appends the running kernel's build id in hexadecimal, if it has one. */
void kernel_read_build_id(struct buf *out);
