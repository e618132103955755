/* Reads a filter's input into a hist. Input that does not fit its spec ends the program. */
#pragma once
#include "common/records.h"
#include "hist/intake.h"

struct collector {
	struct records *records;
	struct hist *hist;
	/* Called before a section's columns are used, so that defaults can depend on them. */
	void (*on_columns)(const struct reader *reader, const struct catalog *catalog,
			   void *context);
	/* Called after each item that is no record; may be NULL. */
	void (*on_item)(struct intake *intake, enum item item, void *context);
	void *context;
};

void collect_all(const struct collector *collector);
/* Only the next section, or the next CSV file. False if there is none. */
bool collect_run(const struct collector *collector);

/* Add one key, or a comma-separated list of them, under our names for them. Repeats, event and the
 * names of figures are left out. */
void collect_add_key(struct hist_spec *spec, struct str spelling);
void collect_add_keys(struct hist_spec *spec, const char *list);
/* Adds the keys of the histogram that the reader is at; false if it is at something else. */
bool collect_add_own_keys(struct hist_spec *spec, const struct reader *reader);
