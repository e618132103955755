/* The metadata that outlives aggregation, added up over any number of sections: where the records
 * came from, what was lost, and how the runs ended. Use quality_init. */
#pragma once
#include "base/buf.h"
#include "base/dict.h"

/* The kinds of line that count some of all samples. */
enum { QUALITY_UNNAMED, QUALITY_TRUNCATED, QUALITY_WHOLES };

struct quality {
	struct dict hosts, notes, others; /* sets of lines */
	struct dict counters; /* a line without its figures, to those */
	uint64_t wholes[QUALITY_WHOLES], section_wholes[QUALITY_WHOLES];
	struct buf run; /* the last #run line */
	size_t sections;
	uint64_t duration_ns;
	uint64_t runs; /* that the counts of the last section are the mean of, or 0 */
	bool has_duration, has_status;
	uint64_t status; /* the first that is not 0 */
	struct buf stopped; /* the first cause of an early end */
};

void quality_init(struct quality *quality);
void quality_free(struct quality *quality);

/* Takes any metadata line that has no meaning for the rows. Lines about processes and names are
 * dropped, and unknown ones kept. */
void quality_take(struct quality *quality, struct str line);
void quality_note(struct quality *quality, const char *text);
/* A section of so many samples is over. end is its #end line, or absent. */
void quality_close_section(struct quality *quality, struct str end, uint64_t samples);

/* The sum of one figure over the lines of a name, such as samples over #lost. */
uint64_t quality_sum(const struct quality *quality, const char *name, const char *figure);

/* #host and #run; then the notes, losses and unknown lines; then #end. */
void quality_write_origin(const struct quality *quality, struct buf *out);
void quality_write_findings(const struct quality *quality, struct buf *out);
void quality_write_end(const struct quality *quality, struct buf *out);
