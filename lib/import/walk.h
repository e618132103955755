/* The walk through a recording's records: perf's own are acted on, and the kernel's are sorted and
 * replayed. The bytes may be a whole mapped file, or come piece by piece. */
#pragma once
#include "import/replay.h"
#include "import/sorter.h"

/* One series of records. Set the first two in a zeroed struct. */
struct walk_series {
	struct place place; /* of the next byte */
	bool lasting; /* its bytes outlive the walk */

	uint64_t payload_left; /* what follows the last record, outside its size */
	bool keeps_payload;
};

struct walk {
	const struct import *import;
	struct recording recording;
	struct replay replay;
	struct sorter sorter;
	bool ignores_rounds; /* the caller may set it: other files hold records of the same times */
	ARRAY(struct str) mappings; /* the caller's files, which walk_finish unmaps */

	bool failed;
	struct err err; /* the first fault */
	uint64_t time_ns, newest_ns, round_ns;
	size_t touched; /* bytes, since pages were last let go */
	uint64_t trace_bytes;
	bool has_deferred_stacks;
	struct buf payload;
	struct ZSTD_DCtx_s *zstd;
	struct buf unpacked;
	struct walk_series packed;
};

/* The walk must not move afterwards. */
void walk_begin(struct walk *walk, const struct import *import);
/* Takes all whole records from the front of *bytes. False if there is no going on. */
bool walk_records(struct walk *walk, struct walk_series *series, struct str *bytes);
/* The series has ended with these bytes not taken, which is a fault unless there are none. */
void walk_end_series(struct walk *walk, const struct walk_series *series, struct str rest);
/* Keeps the first fault. Always false. */
bool walk_fail(struct walk *walk, struct place place, const char *format, ...) PRINTF_LIKE(3);
bool walk_fail_with(struct walk *walk, const struct err *err);
/* Replays what is left and frees the walk. False if there has been a fault. */
bool walk_finish(struct walk *walk, struct err *err);
