/* Records added up by their keys. intake.h fills a hist, and report.h puts it in order.
 *
 * A row is known by its text: the event and then the value of each key, joined by TABs, as the
 * stream spells them. Only a stack is spelt otherwise, by its number; hist_spell undoes that. */
#pragma once
#include "hist/filter.h"
#include "hist/quality.h"
#include "hist/weight.h"
#include "hist/window.h"

/* What to add up, and by what. */
struct hist_spec {
	ARRAY(char *) keys; /* other than event */
	const char *weight; /* a column, or NULL for the usual one of the input */
	uint64_t quantum_ns; /* of the key time; 0 for that of a histogram, or else the default */
	enum {
		BRANCHES_IF_KEYED, /* as the next, if some key is a branch's */
		BRANCHES_COUNTED, /* each branch counts, and not its sample */
		BRANCHES_IN_STACK, /* they go between the sampled frame and its callers */
	} branches;
	struct window_spec window;
	struct filter filter;
	struct stack_rules stack_rules;
	bool keeps_paths; /* children or call graphs will be asked for */
	bool keeps_squares; /* and hist_squares */
};

enum hist_mode { HIST_USER, HIST_KERNEL, HIST_OTHER, HIST_MODES };

struct tally {
	uint64_t samples;
	weight_t periods[HIST_MODES];
};

struct hist_event {
	struct buf line; /* its #event line, if it had one */
	bool is_marker; /* of a window, and not reported */
	struct amount filtered;
	struct amount
		missing; /* in the total of a histogram that was read, but in none of its rows */
};

/* The samples of one row that share a stack. */
struct hist_path {
	const struct tally *row;
	const struct stack *stack;
	bool in_row; /* false if only some of their callers may pass the filter */
	struct amount amount;
	double remainder; /* see hist->remainders */
};

struct hist_comm {
	struct buf name;
	bool of_other_thread; /* than the main one of the process */
	unsigned age; /* how often the hist has faded since it was last seen */
};

struct hist {
	const struct hist_spec *spec; /* borrowed */
	struct {
		bool pid, tid, host;
	} keyed_by;
	struct columns keys; /* one for each of the spec's, once any columns have been seen */
	struct dict rows; /* text to struct tally */
	ARRAY(double) squares; /* for each row */
	ARRAY(double) remainders; /* for each row that has faded: what rounding its samples cost */
	struct dict events; /* name to struct hist_event */
	struct dict paths; /* of struct hist_path */
	struct dict comms; /* "\tpid=1\thost=a", as in a #comm line, to struct hist_comm */
	struct dict filters; /* the #filter lines of the input */
	struct stacks stacks;
	struct quality quality;
	struct buf weight; /* the column that was added up; empty if records were counted */
	uint64_t quantum_ns; /* 0 unless time is a key */
	uint64_t unweighted; /* records with an empty weight */
	uint64_t branchless; /* samples without branches, where those are counted */
	bool lacks_branches; /* some section has no such column, and one was wanted */
	bool has_guessed_types; /* some int keys are so only if hist_check_types leaves them */
	bool has_modes; /* the input tells kernel from user */
	bool has_stacks, lacks_stacks; /* in some section */
	bool had_children; /* a histogram with children was read, and these cannot be added up */
};

void hist_init(struct hist *hist, const struct hist_spec *spec);
void hist_free(struct hist *hist);

struct hist_event *hist_event(struct hist *hist, struct str name);
/* Finds or adds. */
struct hist_path *hist_path(struct hist *hist, const struct tally *row, struct stack *stack,
			    bool in_row);
/* Makes text of each key that was guessed to be an int, and has a value that is none. */
void hist_check_types(struct hist *hist);
/* Widens a key's type to hold values of another too. */
void hist_widen_key(struct hist *hist, size_t index, enum column_type type);
/* The key's place, or -1. */
int hist_find_key(const struct hist_spec *spec, const char *name);
/* Appends a row's text, or the start of one, with its stack written out. */
void hist_spell(const struct hist *hist, struct str text, struct buf *out);

/* The sum of the squares of a row's periods, from which follows its sampling error. Samples that
 * came added up already are taken to be of equal weight. */
static inline double hist_squares(const struct hist *hist, const struct tally *row)
{
	return dict_index(row) < hist->squares.count ? hist->squares.items[dict_index(row)] : 0;
}

static inline bool hist_path_is_empty(const struct hist_path *path)
{
	return !path->amount.samples && path->remainder == 0;
}

static inline weight_t tally_period(const struct tally *tally)
{
	return tally->periods[HIST_USER] + tally->periods[HIST_KERNEL] + tally->periods[HIST_OTHER];
}

static inline void tally_add(struct tally *sum, const struct tally *part)
{
	sum->samples += part->samples;
	for (int mode = 0; mode < HIST_MODES; mode++)
		sum->periods[mode] += part->periods[mode];
}
