/* Reads all of a filter's input into a hist. */
#pragma once
#include "common/records.h"
#include "hist/hist.h"

/* Called with each section's columns before they are used, so that defaults can depend on them. */
typedef void collect_columns_fn(const struct reader *reader, void *context);

/* Input that does not fit the hist's spec ends the program. */
void collect(struct records *records, struct hist *hist, collect_columns_fn *on_columns,
	     void *context);
/* The same for the next section alone, or the next CSV file. False if there is none. */
bool collect_run(struct records *records, struct hist *hist, collect_columns_fn *on_columns,
		 void *context);

/* Add one key, or a comma-separated list of them, under our names for them. Repeats, event and the
 * names of figures are left out. */
void collect_add_key(struct hist_spec *spec, struct str spelling);
void collect_add_keys(struct hist_spec *spec, const char *list);
/* Adds the keys of the histogram that the reader is at; false if it is at something else. */
bool collect_add_own_keys(struct hist_spec *spec, const struct reader *reader);
