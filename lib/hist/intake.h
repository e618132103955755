/* Feeds the items of a record stream into a hist: samples, counts, tables, or histograms to merge.
 * For each section, call intake_meta, intake_columns and intake_record as the items come, and then
 * intake_close_section. The hist is whole after intake_flush, which closing implies. */
#pragma once
#include "hist/args.h"
#include "hist/hist.h"
#include "stream/lines.h"

enum { INTAKE_NO_COLUMN = -1, INTAKE_BATCH = DICT_MANY };

/* Where a part of a row's text comes from. */
struct intake_piece {
	enum intake_source {
		FROM_COLUMNS, /* first to last, which are neighbours in the key too */
		FROM_TRACE, /* a column that is empty where it does not apply */
		FROM_NOTHING,
		FROM_ABSENCE, /* the key applies to no record of the section */
		FROM_HOST,
		FROM_SOCKET,
		FROM_DATE,
		FROM_TIME,
		FROM_STACK,
		FROM_PARENT,
		FROM_FIELD, /* first is its place in field_keys */
		FROM_BRANCH, /* first is an enum branch_key */
	} source;
	int first, last;
	enum key_role role;
};

/* What is known of the current section. */
struct intake_section {
	const struct columns *columns;
	bool is_samples, is_histogram;
	bool is_summed; /* a record stands for several samples: a histogram, or CSV made from one */
	bool is_plain; /* all pieces are columns, and there is no filter, stack or #comm to keep */
	bool reads_time;
	bool counts_branches, weighs_cycles;
	bool stacks_branches;
	bool has_split; /* overhead_sys and overhead_us stand in for mode */
	bool saw_pointless, saw_padded; /* weights in a sheet such as 300, and such as 1.200 */
	bool counts_records; /* no column is the weight */
	struct {
		int event, weight, samples, mode, time, stack, comm, pid, tid, host;
		int args, branches, dso, sym, srcline;
		int overhead, overhead_sys, overhead_us;
	} at;
	int first_of_task, last_of_task; /* the columns that span pid, tid, host and comm */
	ARRAY(struct intake_piece) pieces;
	ARRAY(int) filter_columns; /* one for each set of the filter */
	ARRAY(struct args_key) field_keys;
	struct args_key weight_field; /* its name is empty unless a field is the weight */
	struct catalog catalog;
	struct window window;
	uint64_t samples;
	weight_t period_before; /* of all earlier sections */

	struct buf host;
	size_t hosts;
	struct dict sockets; /* a CPU's id to a struct str */
	bool has_utc;
	int64_t utc_minus_time_ns;
	int64_t day; /* that date spells */
	char date[32];

	/* Of a histogram: */
	struct buf weight;
	uint64_t quantum_ns;
	struct dict totals; /* an event to its struct merge_total */
	struct buf last_keys; /* how a #row line about the last record starts */
	struct tally *last_row, last_tally;
};

struct intake {
	struct hist *hist;
	struct intake_section section;
	bool has_weight; /* hist->weight is settled */
	struct amount all; /* no other sum is larger, so only this one can overflow */
	struct buf scratch, made_stack, last_task, target_texts[3];

	/* Records whose rows are yet to be looked up, so that their cache misses overlap. */
	struct buf texts;
	size_t waiting;
	struct intake_waiting {
		size_t text_end;
		enum hist_mode mode;
		weight_t period;
	} batch[INTAKE_BATCH];
};

void intake_init(struct intake *intake, struct hist *hist);
void intake_free(struct intake *intake);

bool intake_meta(struct intake *intake, struct str line, struct err *err);
/* columns are borrowed until the section is closed. The code is ENOENT where the spec asks for
 * something that they cannot give. */
bool intake_columns(struct intake *intake, enum stream_kind kind, const struct columns *columns,
		    struct err *err);
bool intake_record(struct intake *intake, const struct fields *fields, struct err *err);
void intake_flush(struct intake *intake);
/* end is the #end line, or absent. */
/* False if a sum has overflowed. */
bool intake_close_section(struct intake *intake, struct str end);

/* Whether records with these columns are the rows of a histogram. */
bool intake_is_summed(enum stream_kind kind, const struct columns *columns);

static inline struct str intake_event(const struct intake *intake, const struct fields *fields)
{
	int column = intake->section.at.event;

	return column == INTAKE_NO_COLUMN ? STR("") : fields_get(fields, column);
}

/* Adds to the sum that guards all others against overflow. */
static inline bool intake_count(struct intake *intake, struct amount amount)
{
	intake->section.samples += amount.samples;
	return amount_add_checked(&intake->all, amount);
}
