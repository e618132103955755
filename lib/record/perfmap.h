/* A JIT's perf map ("START SIZE name" lines), followed as it grows.
 *
 * Entries carry no time. One that covers fresh addresses holds at once. One that reuses an address
 * holds from an estimate: its place among the lines written between two reads. */
#pragma once
#include "base/array.h"
#include "base/buf.h"
#include "base/ranges.h"

struct jit_symbol {
	uint64_t start, size;
	struct str name;
};

struct perfmap_reuse {
	struct range range;
	uint64_t time_ns;
};

/* Set fd, which is borrowed, in a zeroed struct. Names stay in the file until they are hit. */
struct perfmap {
	int fd;
	uint64_t read_to; /* the end of the last whole line, unless in_long_line */
	bool in_long_line;
	struct buf last_line, scratch;
	struct ranges current, claimed;
	struct ranges_hints *hints; /* for current, once it is searched */
	ARRAY(struct perfmap_reuse) waiting;
	size_t next_waiting;
};

/* Reads the new lines, which were written between these two times. */
void perfmap_read(struct perfmap *map, uint64_t from_ns, uint64_t to_ns);

enum perfmap_answer { PERFMAP_NONE, PERFMAP_NEW, PERFMAP_TOLD };

/* Each entry is PERFMAP_NEW once, and then *symbol is filled, to live until the next call.
 * Times must not run backwards. */
enum perfmap_answer perfmap_find(struct perfmap *map, uint64_t address, uint64_t time_ns,
				 struct jit_symbol *symbol);
void perfmap_free(struct perfmap *map);
