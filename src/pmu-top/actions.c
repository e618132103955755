#include "pmu-top/actions.h"

#include "base/clock.h"
#include "base/num.h"
#include "pmu-top/page.h"
#include "pmu-top/stages.h"
#include "stream/escape.h"

static void refuse(struct top *top, const char *why)
{
	buf_add_text(&top->notice, why);
}

static void replace(char **text, struct str value)
{
	free(*text);
	*text = value.len ? str_dup(value) : NULL;
}

static void annotate(struct top *top, struct str symbol, struct str dso)
{
	replace(&top->symbol, symbol);
	replace(&top->dso, dso);
	top->page.cursor = top->page.first = 0;
	top->has_seen_hottest = false;
	if (top->symbol && top->has_columns)
		stages_annotate(top);
}

void actions_annotate_row(struct top *top)
{
	SCOPED(buf_free) struct buf symbol = { 0 };

	escape_decode(&symbol, page_value(top, "sym"));
	if (symbol.len)
		annotate(top, buf_str(&symbol), page_value(top, "dso"));
	else
		refuse(top, "No function is selected; the key sym gives rows one.");
}

bool actions_annotate(struct top *top, struct str typed)
{
	if (typed.len)
		annotate(top, typed, STR(""));
	else
		actions_annotate_row(top);
	return true;
}

void actions_stop_annotating(struct top *top)
{
	if (top->symbol)
		annotate(top, STR(""), STR(""));
}

void actions_toggle_callers(struct top *top)
{
	SCOPED(buf_free) struct buf identity = { 0 };
	const struct summary_entry *row = page_row(top);
	bool is_first = !top->expanded.values.count;

	if (!top->has_stacks || summary_counts_branches(&top->summary)) {
		refuse(top,
		       top->has_stacks
			       ? "Branches have no callers; try --branch-history in place of -b."
			       : "Callers need stacks; start pmu-top with -g.");
		return;
	}
	if (!row)
		return;
	page_identify(top, row, &identity);
	top->expanded.value_size = sizeof(bool);
	*(bool *)dict_put(&top->expanded, buf_str(&identity), NULL) ^= true;
	page_move(top, 0);
	if (is_first)
		stages_restart(top);
}

static bool zoom(struct top *top, const char *key, const char *option)
{
	struct str value = page_value(top, key);

	if (!value.len)
		return false;
	array_each(earlier, &top->zooms)
		if (earlier->option == option)
			return true;
	page_move(top, 0);
	array_push(&top->zooms, (struct zoom){ option, str_dup(value) });
	stages_restart(top);
	return true;
}

void actions_zoom_thread(struct top *top)
{
	if (!zoom(top, "tid", "--tid") && !zoom(top, "pid", "--pid") &&
	    !zoom(top, "comm", "--comms"))
		refuse(top, "No thread is selected; the keys comm, pid and tid give rows one.");
}

void actions_zoom_dso(struct top *top)
{
	if (!zoom(top, "dso", "--dsos"))
		refuse(top, "No file is selected; the key dso gives rows one.");
}

void actions_go_back(struct top *top)
{
	if (top->symbol) {
		actions_stop_annotating(top);
	} else if (top->zooms.count) {
		free(top->zooms.items[--top->zooms.count].value);
		stages_restart(top);
	} else {
		actions_search(top, STR(""));
	}
}

void actions_next_event(struct top *top)
{
	if (top->summary.events.values.count < 2)
		refuse(top, "There is only one event; -e names more.");
	top->event++;
}

static void toggle(struct top *top, bool *setting)
{
	*setting = !*setting;
	stages_restart(top);
}

void actions_toggle_kernel(struct top *top)
{
	toggle(top, &top->options.hide_kernel);
}

void actions_toggle_user(struct top *top)
{
	toggle(top, &top->options.hide_user);
}

void actions_toggle_zero(struct top *top)
{
	toggle(top, &top->options.zero);
}

void actions_toggle_pause(struct top *top)
{
	top->is_paused = !top->is_paused;
	top->traffic = (struct traffic){ 0 };
	top->interval_start_ns = clock_now_ns();
}

void actions_quit(struct top *top)
{
	top->is_over = true;
}

bool actions_set_delay(struct top *top, struct str typed)
{
	uint64_t delay_ns = 0;

	if (num_parse_duration(typed, &delay_ns) && delay_ns)
		top->options.delay_ns = delay_ns;
	return delay_ns;
}

static bool set_limit(struct top *top, struct str typed, uint64_t *limit)
{
	if (!num_parse_u64(typed, limit))
		return false;
	stages_restart(top);
	return true;
}

bool actions_set_entries(struct top *top, struct str typed)
{
	return set_limit(top, typed, &top->options.entries);
}

bool actions_set_count_filter(struct top *top, struct str typed)
{
	return set_limit(top, typed, &top->options.count_filter);
}

bool actions_set_annotation_limit(struct top *top, struct str typed)
{
	double limit;

	if (!num_parse_real(typed, &limit) || limit < 0 || limit > 100)
		return false;
	top->options.annotation_limit = limit;
	top->has_seen_hottest = false;
	if (top->symbol && top->has_columns)
		stages_annotate(top);
	return true;
}

bool actions_search(struct top *top, struct str typed)
{
	SCOPED(buf_free) struct buf shown = { 0 };

	escape_message(&shown, typed);
	replace(&top->search, buf_str(&shown));
	top->page.cursor = top->page.first = 0;
	return true;
}
