/* Named samples added up by function and by place within it, with the build that each is from. */
#pragma once
#include "base/dict.h"
#include "base/idmap.h"
#include "common/input.h"
#include "hist/quality.h"
#include "hist/weight.h"

struct build {
	char *identity; /* a build id or a stamp; may be empty */
	ARRAY(char *) paths; /* at which it was mapped */
	char *anchor; /* for a kernel: the symbol from which its offsets count; else NULL */
};

struct profile_event {
	struct amount total;
	struct buf line; /* its #event line, if it had one */
};

struct hit {
	struct hot_function *function;
	const struct profile_event *event;
	uint64_t symoff;
	struct amount amount;
};

struct hot_function {
	const struct build *build; /* NULL for code that is in no file */
	struct str dso, sym; /* as the stream spells them */
	uint64_t offset; /* of its start, in the build */
	ARRAY(const struct hit *) hits;
};

struct profile {
	struct dict events, builds, functions, hits;
	struct amount all; /* guards the other sums against overflow */
	struct arena texts;
	struct quality quality;
};

void profile_read(struct profile *profile, struct input *input);
struct amount profile_amount(const struct hot_function *function,
			     const struct profile_event *event);
