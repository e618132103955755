/* The distinct stacks of a stream with their weights: the model behind folded stacks, flame graphs
 * and pprof. It is read from samples, a histogram by stack or pmu-diff's table, in any number of
 * sections. All text is in the stream's spelling, and lives as long as the profile. */
#pragma once
#include "base/dict.h"
#include "render/choice.h"
#include "stream/frame.h"
#include "stream/reader.h"
#include "stream/trail.h"

/* Exact for any 64-bit sum, and able to hold the fractions of a diff. A dict's values are only
 * 8-aligned. */
typedef long double profile_weight __attribute__((aligned(8)));

struct profile_frame {
	struct frame parts;
	struct str label; /* the column that a label is the value of; absent for a function */
	struct str name; /* to show, spelt as a part of a frame */
	uint32_t rank; /* see paths.h */
};

struct profile_event {
	struct str name, unit;
	uint64_t samples;
	profile_weight weight, base_weight;
	double hidden_weight; /* in rows that a limit left out */
};

struct profile_stack {
	struct profile_event *event;
	struct profile_frame **frames; /* the labels, such as comm, and then the outermost caller */
	uint32_t count;
	uint64_t samples;
	profile_weight weight, base_weight;
};

struct profile {
	struct dict frames, events, stacks; /* of the three structs above */
	bool is_diff, per_second;
	bool takes_flat; /* the caller sets it if dso and sym will do for a stack */
	uint64_t start_ns, duration_ns; /* since 1970, and of all sections; 0 if not known */

	struct choice choice;
	struct {
		int event, tid, stack, dso, sym, samples, weight, base_weight;
	} at;
	ARRAY(int) labels;
	struct trail trails[TRAILS]; /* each mark points to its frame */
	struct dict units;
	struct arena arena;
	struct buf key, text;
};

void profile_init(struct profile *profile);
void profile_free(struct profile *profile);

/* Takes each item in turn. look->fields names the labels, and look->show_samples weighs by
 * samples. A failure's code is ENOENT where the section lacks a column. */
bool profile_take(struct profile *profile, enum item item, const struct reader *reader,
		  const struct look *look, struct err *err);
