/* All of pmu-top's state. Samples flow from source.h through feed.h, which keeps their history,
 * into stages.h; page.h lays out what comes back, paint.h shows it, and keys.h changes the view. */
#pragma once
#include "common/input.h"
#include "pmu-top/options.h"
#include "render/caveats.h"
#include "render/table.h"
#include "top/recent.h"

/* One of histo's filters, taken from a row. */
struct zoom {
	const char *option;
	char *value;
};

struct page_line {
	struct str text;
	const struct summary_entry *entry; /* the row that it is, or that it hangs from */
};

struct page {
	struct buf header, drawing;
	ARRAY(struct page_line) lines;
	size_t first, cursor; /* the line at the top, and the one selected */
	struct buf selected; /* the keys of the row at the cursor, once a person has moved it */
	size_t cursor_below; /* how far down that row's call graph the cursor is */
	int height; /* how many lines the screen had room for */
};

/* What has arrived in one interval. */
struct traffic {
	uint64_t samples, kernel, user, length_ns;
};

struct top {
	struct options options;
	bool is_interactive, is_over;

	struct child sampler, symbolize, histo;
	struct input input;
	struct reader histograms;
	struct recent recent;
	struct buf unsent; /* to histo */
	struct caveats caveats;
	struct traffic traffic, last_traffic;
	uint64_t interval_start_ns, lost;
	int mode_column;
	bool has_columns, has_stacks, in_section, is_paused, has_ended;

	struct summary summary; /* the last histogram */
	size_t event;
	ARRAY(struct zoom) zooms;
	struct dict expanded; /* a row's keys to a bool */
	char *search;
	char *symbol, *dso; /* being annotated; either may be NULL */
	struct buf annotation;
	size_t hottest_offset; /* of a line in it, or 0 */
	bool has_seen_hottest; /* the cursor has been put there */
	struct page page;

	enum { OVERLAY_NONE, OVERLAY_KEYS, OVERLAY_ROW, OVERLAY_PROMPT } overlay;
	const struct binding *prompting;
	struct buf typed, notice;
	size_t row_choice;
};
