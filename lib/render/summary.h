/* One histogram section, held whole: the model that table.h draws. histo(1) defines its lines.
 * All text is in the stream's spelling, and lives as long as the summary. */
#pragma once
#include "base/dict.h"
#include "render/callgraph.h"
#include "render/choice.h"
#include "stream/reader.h"

/* A row, or a subtotal of the rows that share its first depth keys. */
struct summary_entry {
	const struct str *values; /* one for each column */
	size_t depth;
	bool hidden, in_kernel;
	size_t first_call, call_count;
};

struct summary_event {
	struct str name, unit;
	struct str total; /* its #total line of depth 0, if there is one */
	ARRAY(struct summary_entry) subtotals; /* only for a hierarchy */
	ARRAY(struct summary_entry) rows;
};

struct summary {
	struct columns columns;
	struct choice choice;
	struct dict events; /* of struct summary_event, by name */
	struct dict units, comms; /* of struct str */
	struct callgraph calls;
	struct str view, end; /* those lines */
	ARRAY(struct str) filters; /* #filter lines */

	int event_column;
	struct summary_event *last_event; /* of the last record */
	bool takes_calls; /* the last #row belongs to the last record */
	struct arena arena;
	struct buf scratch;
};

void summary_init(struct summary *summary);
void summary_free(struct summary *summary);

/* Takes each item of the section in turn. The look settles the choice of columns. A failure's
 * code is ENOENT where the look names a column that the section lacks. */
bool summary_take(struct summary *summary, enum item item, const struct reader *reader,
		  const struct look *look, struct err *err);

/* Under histo -b, its samples and periods are both numbers of branches. */
bool summary_counts_branches(const struct summary *summary);
/* The name of the process or thread in this column of the entry; absent if it is not known. */
struct str summary_comm(struct summary *summary, const struct summary_entry *entry, int column);
