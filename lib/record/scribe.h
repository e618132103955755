/* The inside of a transcript, which transcript.c, samples.c and sideband.c share. */
#pragma once
#include "record/callstack.h"
#include "record/cgroups.h"
#include "record/files.h"
#include "record/kernel.h"

struct transcript {
	struct transcript_setup setup;
	struct buf *out;
	struct processes processes;
	struct files files;
	struct kernel_names kernel;
	const char *jit_advice; /* the last that was written */
	uint64_t last_time_ns, batch, files_checked_ns;
	bool has_met_jit;
	struct process *sampled;
	struct ranges_hints hints; /* for the mappings of all processes */
	struct cgroups cgroups;
	struct callstack stack;
	uint64_t frames[STREAM_MAX_FRAMES];
};

/* The process's JIT, which is opened on first need. */
struct jit *scribe_jit_of(struct transcript *transcript, struct process *process, uint64_t time_ns);
/* Writes the names that the process's JIT still owes. */
void scribe_end_jit(struct transcript *transcript, struct process *process);
/* A process_end_fn; context is the transcript. */
void scribe_end_process(struct process *process, void *context);
