/* Tables for a person: a histogram once it is whole, anything else as it arrives. */
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/clock.h"
#include "common/stage.h"
#include "fmt/formats.h"
#include "render/listing.h"
#include "render/table.h"
#include "stream/meta.h"

/* Rows that are drawn together line up without a second header. A live row waits until the input
 * pauses, but not for long. */
enum { BATCH_BYTES = 2 << 20, PAUSE_MS = 20, LONGEST_WAIT_MS = 80 };

#define CURSOR_HOME "\033[H"
#define ERASE_LINE "\033[K"
#define ERASE_BELOW "\033[J"
#define WRAP_OFF "\033[?7l"
#define WRAP_ON "\033[?7h"

static void separate(const struct look *look)
{
	struct writer *output = stage_output();

	if (!look->no_header && (output->flushed || output->buf.len))
		writer_end_line(output);
}

/* Writes over the last table, line by line so that nothing flickers, as far as the screen goes. */
static bool redraw(struct summary *summary, struct look look, struct str warnings, struct err *err)
{
	SCOPED(buf_free) struct buf drawing = { 0 };
	struct buf *out = &stage_output()->buf;
	struct winsize size = { 0 };

	ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
	look.screen_width = size.ws_col ?: look.screen_width;
	if (!table_draw(summary, &look, warnings, NULL, &drawing, err))
		return false;
	struct str lines = buf_str(&drawing), line;

	buf_add(out, STR(WRAP_OFF CURSOR_HOME));
	for (int row = 1; row != size.ws_row && str_split(&lines, '\n', &line) && lines.ptr; row++)
		buf_printf(out, ERASE_LINE "%.*s\n", STR_ARG(line));
	buf_add(out, STR(ERASE_BELOW WRAP_ON));
	return true;
}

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
	bool in_place = look->screen_width && meta_get(summary.view, "delay").ptr;

	if (!in_place)
		separate(look);
	if (in_place ? !redraw(&summary, *look, warnings, &err)
		     : !table_draw(&summary, look, warnings, NULL, &stage_output()->buf, &err))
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
	       (input->is_live && !listing_is_report(listing) &&
		(clock_now_ns() - since_ns >= LONGEST_WAIT_MS * NS_PER_MS ||
		 !input_wait(input, PAUSE_MS)));
}

static void show_records(struct section *section, const struct look *look)
{
	SCOPED(listing_free) struct listing listing = { .grid.look = look };
	uint64_t since_ns = 0;
	struct err err;

	separate(look);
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
	while (section_begin(section)) {
		if (section->input->reader.kind == STREAM_HISTOGRAM)
			show_histogram(section, &options->look);
		else
			show_records(section, &options->look);
	}
}
