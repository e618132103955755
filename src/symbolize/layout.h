/* Where a section's columns are, and how a record of the output is put together from them. */
#pragma once
#include "options.h"
#include "stream/columns.h"

enum part_kind {
	PART_FIELDS, /* of the input, as they are */
	PART_NAMES, /* the three that come from a memo, and bring their own TABs */
	PART_EXTRAS,
	PART_INSTRUCTION,
	PART_STACK,
	PART_BRANCHES,
	PART_TRACE,
	PART_DATA,
	PART_KINDS,
};

struct part {
	enum part_kind kind;
	int first, last; /* the input's columns, for PART_FIELDS */
};

struct layout {
	int time, pid, tid, event, mode, ip, stack, branches, payload, addr; /* -1 if absent */
	bool adds_names, adds_lines, adds_ids, adds_data;
	bool rewrites_stack;
	bool adds_inlined;
	bool needs_binaries; /* for more than names, so also where the stream gives those */
	bool looks_up; /* anything is added at all */
	bool only_appends; /* a record is its input, then the names */
	ARRAY(struct part) parts;
};

/* Fills a layout that has no parts, and writes the output's #fields and #types lines. */
bool layout_plan(struct layout *layout, const struct columns *input, const struct options *options,
		 struct buf *out, struct err *err);
