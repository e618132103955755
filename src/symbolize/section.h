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
	struct ranges_hints hints; /* for the mappings of all spaces */
	struct space *stranger; /* for a pid of which the stream has said nothing */
	struct space *guest; /* for all code that is not the host's */
	struct memo addressless; /* for samples with no ip */
	struct buf scratch, branches, data;

	bool is_open; /* and of samples: other kinds are passed on as they are */
	bool has_failed;
	struct layout layout;
	struct idmap spaces; /* by pid */
	struct files files;
	size_t files_kept; /* by the last sweep */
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
/* Between lines: forgets the files that no process has mapped any more, once there are many. */
void section_sweep_files(struct section *section);

void section_give_memo(struct section *section, struct file *file);

/* Valid until the next metadata line. */
static inline struct spot section_spot(struct section *section, struct space *space,
				       uint64_t address, bool in_kernel)
{
	if (in_kernel && space != section->guest)
		return (struct spot){ &section->kernel.memo, address };
	const struct range *mapping = ranges_find_hinted(
		&space->maps, address, ranges_hint(&section->hints, address >> 16));
	struct file *file = mapping ? mapping->owner : NULL;

	if (!file || file->kind == FILE_ANONYMOUS || file->kind == FILE_DATA)
		return (struct spot){ &space->memo, address };
	if (!file->memo)
		section_give_memo(section, file);
	return (struct spot){ file->memo, address - mapping->start + mapping->offset };
}

struct place section_place(struct section *section, struct space *space, uint64_t address,
			   bool in_kernel);
/* Of the current record; the end of time if it has none. */
uint64_t section_time_ns(const struct section *section);
