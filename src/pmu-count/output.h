/* Where the tables go, and the formats that they can take. */
#pragma once
#include <locale.h>

#include "pmu-count/notes.h"
#include "pmu-count/table.h"

struct output {
	const struct options *options;
	const struct table *table;
	struct notes *notes;
	struct buf *out; /* NULL until output_begin */
	bool notes_in_sight; /* the format shows them where warnings would be seen */
	locale_t locale; /* for the report; NULL where numbers are spelt as in C */
	char started[32]; /* the date */
};

struct ending {
	uint64_t duration_ns;
	int status; /* the command's, or -1 */
	const char *stopped; /* what cut the run short, or NULL */
};

/* Any of these but table may be NULL. */
struct format {
	void (*begin)(const struct output *output);
	void (*table)(const struct output *output);
	void (*note)(const struct output *output, const char *text);
	void (*end)(const struct output *output, const struct ending *ending);
};

extern const struct format report_format, records_format, csv_format, json_format, wide_format;

/* Before the run, so that a bad path stops it. */
void output_open(const struct options *options);
/* Whether a command must be kept from writing to standard output. */
bool output_takes_stdout(const struct options *options);
/* Once the run has started and the table is laid out. */
void output_begin(struct output *output);
/* Writes the table and any new notes, and flushes. */
void output_table(const struct output *output);
/* Between two runs that are each shown. In the stream, a run is a section. */
void output_next_run(const struct output *output, const struct ending *previous);
void output_end(const struct output *output, const struct ending *ending);

/* The rest is for the formats. */
void output_add_date_line(const struct output *output);
/* In a report of all threads, those that did nothing are left out. */
bool output_hides(const struct output *output, const struct row *row);
bool output_has_cpus_field(const struct options *options);
/* With a point, whatever the locale; nothing for NAN. */
void output_add_fixed(struct buf *out, double value, int decimals);
/* The value in the event's own unit, exact if it is a plain count; nothing if there is none. */
void output_add_count(struct buf *out, const struct row *row);
/* The same, but with the clocks in milliseconds, as perf has them. */
void output_add_shown_count(struct buf *out, const struct row *row);
const char *output_shown_unit(const struct series *series);
/* "ok", "not-counted" and so on. */
const char *output_status_name(enum count_status status);
/* What stands in for a missing value in the report and in CSV. */
const char *output_placeholder(enum count_status status);
