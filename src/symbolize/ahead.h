/* Looking ahead in the input for names that follow the samples which need them. */
#pragma once
#include "files.h"
#include "late.h"
#include "peek.h"

struct section;

struct ahead {
	struct peek peek;
	struct late late;
	bool is_import; /* no source was watching the files, so none has late names */
	bool at_end; /* of the section */
	uint64_t time_ns; /* of the last sample seen */
	uint64_t gave_up_line; /* how far it had got when it last tired of a live source */
};

/* Until the file's #sym lines cover this offset, or no more can be expected. */
void ahead_await_file(struct section *section, struct file *file, uint64_t offset);
/* All the late lines of a pending process, however long they take; NULL if it has no batch. */
struct late_batch *ahead_await_process(struct section *section, uint64_t pid);
/* At the end of a section. */
void ahead_clear(struct ahead *ahead);
