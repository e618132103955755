/* All that symbolize knows at the current line of its input. */
#pragma once
#include "ahead.h"
#include "kernel.h"
#include "layout.h"
#include "payload.h"
#include "sources.h"
#include "spell.h"
#include "stack.h"
#include "stream/writer.h"

struct section {
	/* These outlast a section. */
	const struct options *options;
	struct input *input;
	struct writer *output;
	struct builds builds;
	struct sources sources;
	struct speller speller;
	struct stacks stacks;
	struct memo_account account;
	struct space *stranger; /* for a pid of which the stream has said nothing */
	struct space *guest; /* for all code that is not the host's */
	struct buf scratch, branches, data;

	bool is_open; /* and of samples: other kinds are passed on as they are */
	bool has_failed;
	struct layout layout;
	struct idmap spaces; /* by pid */
	struct files files;
	struct kernel kernel;
	struct ahead ahead;
	struct payloads payloads;
	struct lacks lacks;
};

void section_init(struct section *section, const struct options *options, struct input *input);
/* Writes the section's quality lines, and forgets it. */
void section_close(struct section *section);

/* The process's space, made if need be. */
struct space *section_space(struct section *section, uint64_t pid);
/* Ends the process that has this pid, and puts a new one, or NULL, in its place. */
void section_replace_space(struct section *section, uint64_t pid, struct space *space);

void section_clear_memos(struct section *section);
/* Between records: clears the memos if they have outgrown their bound. */
void section_bound_memory(struct section *section);

static inline struct memo *section_memo(struct section *section, struct space *space,
					bool in_kernel)
{
	return in_kernel && space != section->guest ? &section->kernel.memo : &space->memo;
}

struct place section_place(struct section *section, struct space *space, uint64_t address,
			   bool in_kernel);
/* Of the current record; the end of time if it has none. */
uint64_t section_time_ns(const struct section *section);
/* On standard error, and as a #note. The output must stand at the start of a line. */
void section_warn(struct section *section, const char *format, ...) PRINTF_LIKE(2);
