#include "histo/live.h"

#include <limits.h>
#include <sys/param.h>

#include "base/clock.h"
#include "common/stage.h"
#include "hist/fade.h"
#include "histo/output.h"
#include "stream/meta.h"

void live_begin_section(struct live *live)
{
	if (!live->is_in_section)
		meta_write_section(&stage_output()->buf, STREAM_HISTOGRAM);
	live->is_in_section = true;
}

static void write_section(struct live *live, struct hist *hist)
{
	SCOPED(report_free) struct report report = { 0 };

	live_begin_section(live);
	output_write(live->options, hist, &report, stage_output());
	writer_line(stage_output(), STR("#end"));
	stage_flush();
	live->is_in_section = false;
}

static void refresh(struct live *live, struct intake *intake, bool writes)
{
	intake_flush(intake);
	if (writes)
		write_section(live, intake->hist);
	/* The row that a #row line could yet be about may move. */
	intake->section.last_row = NULL;
	if (live->options->zeroes)
		fade_clear(intake->hist);
	else
		fade_decay(intake->hist);
}

/* Returns when there is more to read. Intervals that a slow reader made us miss are not made up. */
static void keep_time(struct live *live, struct intake *intake)
{
	uint64_t delay_ns = live->options->delay_ns, wait_ms;

	live->due_ns = live->due_ns ?: clock_now_ns() + delay_ns;
	do {
		uint64_t now_ns = clock_now_ns();

		if (now_ns >= live->due_ns) {
			refresh(live, intake, true);
			now_ns = clock_now_ns();
			live->due_ns += (now_ns - live->due_ns) / delay_ns * delay_ns + delay_ns;
		}
		wait_ms = howmany(live->due_ns - now_ns, NS_PER_MS);
	} while (!input_wait(live->input, (int)MIN(wait_ms, INT_MAX)));
}

void live_take(struct live *live, struct intake *intake, enum item item)
{
	struct str line = input_line(live->input);

	if (item == ITEM_DRAINED && live->options->delay_ns)
		keep_time(live, intake);
	else if (item == ITEM_META && str_is(meta_name(line), "refresh"))
		refresh(live, intake, !meta_get(line, "quiet").ptr);
}
