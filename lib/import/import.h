/* Other programs' profiles, turned into a samples stream. */
#pragma once
#include "stream/writer.h"

struct import {
	int fd; /* borrowed */
	const char *name; /* for messages */
	const char *folder; /* the one that fd is the file "data" of, or NULL */
	size_t max_frames; /* 0 for no stacks; below STREAM_MAX_FRAMES */
	bool stitch_lbr;
	bool trusts_any_owner; /* of a JIT map, not only this user and root */
	struct writer *output; /* flushed before waiting for input */
	void (*warn)(const char *text); /* told of each #note */
};

/* Each writes a section with its #end. On failure it writes all that could be read, if there is
 * any, and no #end. It gives up early, without failing, once the output has an error. */
bool import_perf_data(const struct import *import, struct err *err);
/* Samples from text come out with their names, as from symbolize. */
bool import_script(const struct import *import, struct err *err);
bool import_folded(const struct import *import, struct err *err);
