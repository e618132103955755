/* One operand: the runs of a baseline, or of what is compared with it. Each section is a run. */
#pragma once
#include "common/records.h"
#include "hist/noise.h"
#include "pmu-diff/options.h"
#include "pmu-diff/roster.h"

/* A row or a total, over all runs. */
struct figure {
	struct noise_series series[PERS];
	uint64_t samples;
	double weight, squares; /* of the periods of all those samples */
	double in_run, error_in_run; /* while a run is being added */
};

struct side_event {
	struct figure total;
	struct str unit;
	bool sees_all; /* each occurrence is a sample */
	bool uncounted; /* a counter gave no value */
	size_t sections; /* that had it */
};

/* What all sides must have in common, as the first columns of the baseline settle it. */
struct shape {
	bool is_settled, is_counts;
	struct columns keys;
};

struct side {
	const char *name;
	struct records records; /* read to its end; its input tells how that went */
	struct dict rows; /* stable text to struct figure */
	struct dict events; /* name to struct side_event */
	struct roster roster;
	size_t sections, empty_sections, stopped_sections, timed_sections;
	double runs, inverse_seconds; /* the sum of 1 / duration over the runs */
	uint64_t samples, lost;
	bool is_limited; /* rows are missing from its histograms */
	uint64_t failed_status; /* of a command */
	struct buf measure; /* its weight and filters */
	struct dict notes; /* a set of texts */
};

/* Input that cannot be compared ends the program. */
void side_read(struct side *side, char *path, struct options *options, struct shape *shape);
void side_free(struct side *side);
