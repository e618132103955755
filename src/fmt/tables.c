/* Tables for a person: a histogram once it is whole, anything else as it arrives. */
#include "base/clock.h"
#include "common/stage.h"
#include "fmt/formats.h"
#include "render/listing.h"
#include "render/table.h"

/* Rows that are drawn together line up without a second header. A live row waits until the input
 * pauses, but not for long. */
enum { BATCH_BYTES = 2 << 20, PAUSE_MS = 20, LONGEST_WAIT_MS = 80 };

static void show_histogram(struct section *section, const struct look *look)
{
	SCOPED(summary_free) struct summary summary;
	struct err err;

	summary_init(&summary);
	for (enum item item; section_next(section, &item);)
		if (!summary_take(&summary, item, &section->input->reader, look, &err))
			section_fail(section, &err);
	if (section->has_failed && !section->has_records)
		return;
	struct str warnings = section_warnings(section);

	if (!table_draw(&summary, look, warnings, &stage_output()->buf, &err))
		stage_die(&err);
	if (look->no_header)
		section_warn(warnings);
}

static void show_warnings(const struct look *look, struct str lines)
{
	if (look->no_header)
		section_warn(lines);
	else
		grid_draw_comment(look, lines, COLOUR_YELLOW, &stage_output()->buf);
}

static void draw_batch(struct section *section, struct listing *listing)
{
	show_warnings(listing->grid.look, section_notes(section));
	listing_draw(listing, &stage_output()->buf);
	stage_flush();
}

static bool is_due(struct section *section, const struct listing *listing, uint64_t since_ns)
{
	struct input *input = section->input;

	return listing_waiting(listing) >= BATCH_BYTES ||
	       (input->is_live && !listing->diff.len &&
		(clock_now_ns() - since_ns >= LONGEST_WAIT_MS * NS_PER_MS ||
		 !input_wait(input, PAUSE_MS)));
}

static void show_records(struct section *section, const struct look *look)
{
	SCOPED(listing_free) struct listing listing = { .grid.look = look };
	uint64_t since_ns = 0;
	struct err err;

	for (enum item item; section_next(section, &item);) {
		if (item == ITEM_COLUMNS && look->hierarchy)
			stage_usage("--hierarchy needs a histogram; put histo in front");
		if (!listing_take(&listing, item, &section->input->reader, &stage_output()->buf,
				  &err))
			section_fail(section, &err);
		if (item != ITEM_DRAINED || !listing_waiting(&listing))
			continue;
		since_ns = since_ns ?: clock_now_ns();
		if (is_due(section, &listing, since_ns)) {
			draw_batch(section, &listing);
			since_ns = 0;
		}
	}
	draw_batch(section, &listing);
	show_warnings(look, section_warnings(section));
}

void tables_run(struct section *section, const struct options *options)
{
	for (bool first = true; section_begin(section); first = false) {
		if (!first && !options->look.no_header)
			writer_end_line(stage_output());
		if (section->input->reader.kind == STREAM_HISTOGRAM)
			show_histogram(section, &options->look);
		else
			show_records(section, &options->look);
	}
}
