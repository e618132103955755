/* Where a section's columns are, and how a record of the output is put together from them. */
#pragma once
#include "options.h"
#include "stream/columns.h"

enum part_kind { PART_FIELDS, PART_NAMES, PART_STACK, PART_EXTRAS };

struct part {
	enum part_kind kind;
	int first, last; /* the input's columns, for PART_FIELDS */
};

struct layout {
	int time, pid, tid, mode, ip, stack; /* -1 if absent */
	bool adds_names, adds_lines, adds_ids;
	bool rewrites_stack;
	bool adds_inlined;
	bool needs_binaries; /* for more than names, so also where the stream gives those */
	bool looks_up; /* anything is added at all */
	bool only_appends; /* a record is its input, then the names */
	ARRAY(struct part) parts;
};

/* Replaces the layout, and writes the output's #fields and #types lines. */
bool layout_plan(struct layout *layout, const struct columns *input, const struct options *options,
		 struct buf *out, struct err *err);
