#include "pmu-top/keys.h"

#include <sys/param.h>

#include "pmu-top/actions.h"
#include "pmu-top/page.h"
#include "stream/escape.h"
#include "top/screen.h"

static void open_row_menu(struct top *top);

/* clang-format off */
static const struct binding {
	int keys[2];
	const char *label, *help;
	void (*act)(struct top *top);
	bool (*take)(struct top *top, struct str typed); /* after a prompt */
} bindings[] = {
	{ { 'd' }, "d", "seconds between refreshes", .take = actions_set_delay },
	{ { 'e' }, "e", "rows to show, or 0 for all", .take = actions_set_entries },
	{ { 'E', '\t' }, "E", "the next event", actions_next_event },
	{ { 'f' }, "f", "fewest samples in a row", .take = actions_set_count_filter },
	{ { 'F' }, "F", "least percentage of an annotated instruction", .take = actions_set_annotation_limit },
	{ { 's' }, "s", "symbol to annotate, or none for the selected one", .take = actions_annotate },
	{ { 'S' }, "S", "back from an annotation", actions_stop_annotating },
	{ { 'K' }, "K", "hide or show the kernel", actions_toggle_kernel },
	{ { 'U' }, "U", "hide or show user code", actions_toggle_user },
	{ { 'z' }, "z", "zero history at each refresh, or let it decay", actions_toggle_zero },
	{ { '/' }, "/", "text to search for, or none for all rows", .take = actions_search },
	{ { ' ' }, "Space", "pause or go on", actions_toggle_pause },
	{ { SCREEN_ENTER }, "Enter", "annotate the selected row, or zoom into it", open_row_menu },
	{ { SCREEN_RIGHT }, "Right", "show or hide its callers", actions_toggle_callers },
	{ { SCREEN_LEFT, SCREEN_ESCAPE }, "Left", "back from an annotation, a zoom or a search", actions_go_back },
	{ { 'q', 'Q' }, "q", "quit", actions_quit },
};

static const struct row_action {
	const char *help;
	void (*act)(struct top *top);
} row_actions[] = {
	{ "Annotate the function", actions_annotate_row },
	{ "Show or hide its callers", actions_toggle_callers },
	{ "Zoom into its thread", actions_zoom_thread },
	{ "Zoom into its shared object", actions_zoom_dso },
};
/* clang-format on */

static void open_row_menu(struct top *top)
{
	if (!page_row(top))
		return;
	/* From now on the cursor follows this row through refreshes. */
	page_move(top, 0);
	top->overlay = OVERLAY_ROW;
	top->row_choice = 0;
}

static void press_in_row_menu(struct top *top, int key)
{
	size_t count = COUNT_OF(row_actions);

	if (key == SCREEN_UP || key == SCREEN_DOWN) {
		top->row_choice = (top->row_choice + (key == SCREEN_UP ? count - 1 : 1)) % count;
		return;
	}
	top->overlay = OVERLAY_NONE;
	if (key == SCREEN_ENTER || key == SCREEN_RIGHT)
		row_actions[top->row_choice].act(top);
	else if (key == 'q' || key == 'Q')
		actions_quit(top);
}

static void press_at_prompt(struct top *top, int key)
{
	struct buf *typed = &top->typed;

	if (key == SCREEN_ENTER || key == SCREEN_ESCAPE)
		top->overlay = OVERLAY_NONE;
	if (key == SCREEN_ENTER && !top->prompting->take(top, str_trim(buf_str(typed))))
		buf_printf(&top->notice, "Nothing has changed: %s takes the %s.",
			   top->prompting->label, top->prompting->help);
	else if (key == SCREEN_BACKSPACE)
		while (typed->len && (typed->data[--typed->len] & 0xc0) == 0x80)
			continue;
	else if (key >= ' ' && key < SCREEN_UP)
		buf_add_char(typed, (char)key);
}

static bool press_to_move(struct top *top, int key)
{
	ptrdiff_t screenful = MAX(top->page.height, 1), all = (ptrdiff_t)top->page.lines.count;
	const ptrdiff_t moves[][2] = {
		{ SCREEN_UP, -1 },
		{ SCREEN_DOWN, 1 },
		{ SCREEN_PAGE_UP, -screenful },
		{ SCREEN_PAGE_DOWN, screenful },
		{ SCREEN_HOME, -all },
		{ SCREEN_END, all },
	};

	for (size_t i = 0; i < COUNT_OF(moves); i++) {
		if (key != moves[i][0])
			continue;
		/* With no cursor to see, the lines themselves move. */
		if (top->options.stdio)
			top->page.cursor = top->page.first;
		page_move(top, moves[i][1]);
		if (top->options.stdio)
			top->page.first = top->page.cursor;
		return true;
	}
	return false;
}

static bool press_bound_key(struct top *top, int key)
{
	for (const struct binding *binding = bindings; binding < bindings + COUNT_OF(bindings);
	     binding++) {
		if (!key || (key != binding->keys[0] && key != binding->keys[1]))
			continue;
		if (binding->act) {
			binding->act(top);
		} else {
			top->overlay = OVERLAY_PROMPT;
			top->prompting = binding;
			top->typed.len = 0;
		}
		return true;
	}
	return false;
}

void keys_press(struct top *top, int key)
{
	bool had_menu = top->overlay == OVERLAY_KEYS;

	top->notice.len = 0;
	if (top->overlay == OVERLAY_PROMPT) {
		press_at_prompt(top, key);
	} else if (top->overlay == OVERLAY_ROW) {
		press_in_row_menu(top, key);
	} else {
		top->overlay = OVERLAY_NONE;
		if (had_menu && (key == SCREEN_ENTER || key == SCREEN_ESCAPE))
			return;
		if (!press_to_move(top, key) && !press_bound_key(top, key) && !had_menu)
			top->overlay = OVERLAY_KEYS;
	}
}

void keys_tell_menu(const struct top *top, struct buf *lines)
{
	for (size_t i = 0; top->overlay == OVERLAY_KEYS && i < COUNT_OF(bindings); i++)
		buf_printf(lines, "  %-6s %s\n", bindings[i].label, bindings[i].help);
	for (size_t i = 0; top->overlay == OVERLAY_ROW && i < COUNT_OF(row_actions); i++)
		buf_printf(lines, " %c %s\n", i == top->row_choice ? '>' : ' ',
			   row_actions[i].help);
}

void keys_tell_status(const struct top *top, struct buf *line)
{
	if (top->overlay == OVERLAY_PROMPT) {
		buf_printf(line, "The %s: ", top->prompting->help);
		escape_message(line, buf_str(&top->typed));
		buf_add_char(line, '_');
	} else if (top->notice.len) {
		buf_add(line, buf_str(&top->notice));
	} else {
		buf_add_text(line, top->overlay == OVERLAY_KEYS ? "Press one of these, or Escape"
				   : top->overlay == OVERLAY_ROW
					   ? "Up, Down and Enter choose; Escape closes"
				   : top->symbol
					   ? "S or Left goes back; ? for all keys; q quits"
					   : "Arrows and Enter select; ? for all keys; q quits");
	}
}
