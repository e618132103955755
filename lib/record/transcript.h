/* From decoded kernel records, in time order, to the lines of a samples stream. The one way by
 * which both a live run and a recording become a stream. */
#pragma once
#include "base/buf.h"
#include "binary/kallsyms.h"
#include "record/record.h"
#include "unwind/unwind.h"

/* How far this machine can be asked about the records. */
enum transcript_source {
	TRANSCRIPT_LIVE, /* they are happening now: /proc tells the truth */
	TRANSCRIPT_RECORDED_HERE, /* its files and JIT maps may still be the ones recorded */
	TRANSCRIPT_FOREIGN, /* only a matching build id counts */
};

/* Columns beyond the usual nine and stack. */
enum transcript_column {
	TRANSCRIPT_PAYLOAD = 1 << 0,
	TRANSCRIPT_ADDR = 1 << 1,
	TRANSCRIPT_WEIGHT = 1 << 2,
	TRANSCRIPT_BRANCHES = 1 << 3,
	TRANSCRIPT_CGROUP = 1 << 4,
	TRANSCRIPT_CGROUP_ID = 1 << 5,
	TRANSCRIPT_MEMORY = 1 << 6, /* mem, tlb, snoop and locked */
	TRANSCRIPT_TRANSACTION = 1 << 7,
	TRANSCRIPT_STATE = 1 << 8,
};

/* Those that an event has values for. */
unsigned transcript_columns_for(const struct perf_event_attr *attr);

struct transcript_setup {
	enum transcript_source source;
	enum unwind_arch arch;
	bool stacks; /* write the stack column */
	size_t max_frames; /* 1 to STREAM_MAX_FRAMES */
	size_t branch_depth; /* how many branches the hardware records; 0 if not known */
	bool stitch_lbr; /* lengthen its call stacks from each thread's previous one */
	unsigned columns; /* transcript_column flags */
	/* Fills a zeroed table with the kernel symbols that were in force; NULL if there are none.
	 * A live run calls it at once, before the rings can fill; others do on first need. */
	void (*load_kallsyms)(void *context, struct kallsyms *table);
	void *context;
	int64_t utc_offset_ns; /* UTC less the records' clock; 0 if not known */
	bool trusts_any_owner; /* of a JIT map, not only the process's user and root */
	bool monotonic; /* that clock is CLOCK_MONOTONIC, as in jitdump files */
};

/* An event that samples belong to. */
struct transcript_event {
	struct buf label; /* its event field */
	const struct perf_event_attr *attr; /* borrowed */
	uint64_t throttles; /* not yet written */
	bool prints_symbols; /* its payloads hold addresses that its format shows by name */
};

/* Writes the event's #event line. unit may be NULL. */
void transcript_event_open(struct transcript_event *event, const char *name, const char *unit,
			   const struct perf_event_attr *attr, struct buf *out);
/* Writes a tracepoint's #format line. */
void transcript_write_format(struct buf *out, struct transcript_event *event, struct str system,
			     unsigned long_size, struct str format);
/* Writes #string lines from the text of tracefs's printk_formats. */
void transcript_write_strings(struct buf *out, struct str printk_formats);
/* by is "ring", "queue" or "kernel". With no event, what was lost were records other than
 * samples. */
void transcript_write_lost(struct buf *out, const struct transcript_event *event, uint64_t count,
			   const char *by);
void transcript_write_gap(struct buf *out);
void transcript_write_nameless(struct buf *out, const char *dso, const char *cause);
/* Writes a #throttle line, if there is anything to tell. */
void transcript_write_throttles(struct buf *out, struct transcript_event *event);
void transcript_event_close(struct transcript_event *event);

struct callstack;
struct transcript;

/* Writes #fields and #types. Every function appends whole lines to out, which the caller empties.
 */
struct transcript *transcript_open(const struct transcript_setup *setup, struct buf *out);
/* A sample earlier than the last one written gets that one's time. */
void transcript_sample(struct transcript *transcript, const struct record *record,
		       const struct transcript_event *event);
/* The same in two steps, for a sample that is written later than it was taken. The stack lives
 * until the next unwinding; state may be NULL. */
const struct callstack *transcript_unwind(struct transcript *transcript,
					  const struct record *record,
					  const struct perf_event_attr *attr);
void transcript_write_sample(struct transcript *transcript, const struct record *record,
			     const struct transcript_event *event, const struct callstack *stack,
			     const char *state);
/* If its unknown code is ever hit, the stream will say why it has no names. */
void transcript_hides_maps(struct transcript *transcript, int32_t pid);
bool transcript_has_exited(const struct transcript *transcript, int32_t tid);
/* Whether any process has had anonymous code. */
bool transcript_has_met_jit(const struct transcript *transcript);
/* Takes MMAP (of user memory), COMM, FORK, EXIT, KSYMBOL, CGROUP and NAMESPACES records, and
 * ignores the others. */
void transcript_sideband(struct transcript *transcript, const struct record *record);
/* For a live run, after each batch of records, when those up to done_ns have been taken: catches
 * up with files, JIT maps and modules. */
void transcript_refresh(struct transcript *transcript, uint64_t done_ns);
/* Writes the names that are still owed, but not #end, and frees the transcript. */
void transcript_close(struct transcript *transcript);
