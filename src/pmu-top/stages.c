#include "pmu-top/stages.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "common/stage.h"
#include "render/listing.h"
#include "render/text.h"
#include "stream/meta.h"

/* They are dear, so on a screen they are made only once a row has been opened. */
static bool wants_graphs(const struct top *top)
{
	return top->expanded.values.count ||
	       (top->options.wants_graphs && (top->options.stdio || !top->is_interactive));
}

/* A zoom is narrower than the user's filter of the same name, and histo would join the two. */
static bool is_replaced_by_zoom(const struct top *top, const char *word)
{
	array_each(zoom, &top->zooms) {
		struct str rest = str_of(word);

		if (str_skip(&rest, zoom->option) && str_starts(rest, "="))
			return true;
	}
	return false;
}

static void add_histo_words(const struct top *top, struct words *words)
{
	const struct options *options = &top->options;

	words_add(words, "--delay=0");
	words_add(words, "--entries=%" PRIu64, options->entries);
	words_add(words, "--count-filter=%" PRIu64, options->count_filter);
	array_each(word, &options->words[TOOL_HISTO])
		if (!is_replaced_by_zoom(top, *word))
			words_add(words, "%s", *word);
	array_each(zoom, &top->zooms)
		words_add(words, "%s=%s", zoom->option, zoom->value);
	if (options->zero)
		words_add(words, "--zero");
	if (options->hide_kernel)
		words_add(words, "--hide-kernel-symbols");
	if (options->hide_user)
		words_add(words, "--hide-user-symbols");
	if (wants_graphs(top))
		words_add(words, "--call-graph=callee%s%s", options->graph_spec ? "," : "",
			  options->graph_spec ?: "");
}

/* histo has said why. */
static _Noreturn void fail_with_histo(struct top *top)
{
	file_close(&top->histo.to);
	command_wait(&top->histo.command, -1);
	if (top->histo.command.status > 128)
		stage_fail(STATUS_FAILURE, "histo has been killed");
	stage_exit(top->histo.command.status ?: STATUS_FAILURE);
}

static void read_summary(struct top *top)
{
	struct err err;

	file_write_all(top->histo.to, STR("#refresh\n"));
	top->page.lines.count = 0;
	summary_free(&top->summary);
	summary_init(&top->summary);
	for (enum item item; (item = reader_next(&top->histograms, &err)) != ITEM_END;) {
		if (item == ITEM_ERROR || item == ITEM_CUT || item == ITEM_EOF ||
		    item == ITEM_FAILED)
			fail_with_histo(top);
		if (!summary_take(&top->summary, item, &top->histograms, &top->options.look, &err))
			stage_die(&err);
	}
}

static void replay_to_histo(struct str lines, enum recent_mark mark, void *context)
{
	struct top *top = context;

	file_write_all(top->histo.to, lines);
	if (mark == RECENT_INTERVAL_ENDS)
		file_write_all(top->histo.to, STR("#refresh\tquiet=1\n"));
	else if (mark == RECENT_LAST_INTERVAL_ENDS)
		read_summary(top);
}

void stages_restart(struct top *top)
{
	SCOPED(words_free) struct words words = { 0 };
	struct err err;

	child_stop(&top->histo);
	reader_close(&top->histograms);
	add_histo_words(top, &words);
	if (!child_start(&top->histo, tool_names[TOOL_HISTO], &words, CHILD_PIPE, CHILD_PIPE, &err))
		stage_die(&err);
	reader_open(&top->histograms, top->histo.from, tool_names[TOOL_HISTO]);
	recent_replay(&top->recent, replay_to_histo, top);
}

void stages_refresh(struct top *top)
{
	uint64_t now_ns = clock_now_ns();

	top->traffic.length_ns = now_ns - top->interval_start_ns;
	top->last_traffic = top->traffic;
	top->traffic = (struct traffic){ 0 };
	top->interval_start_ns = now_ns;
	recent_end_interval(&top->recent);
	read_summary(top);
	if (top->symbol)
		stages_annotate(top);
}

/* With --zero, only the samples of the last interval count; the mappings before it do too. */
struct annotating {
	int fd;
	size_t intervals_to_skip;
};

static void replay_to_annotate(struct str lines, enum recent_mark mark, void *context)
{
	struct annotating *annotating = context;
	SCOPED(buf_free) struct buf metadata = { 0 };

	if (annotating->intervals_to_skip) {
		for (struct str line; str_split(&lines, '\n', &line);)
			if (str_starts(line, "#"))
				buf_add(&metadata, (struct str){ line.ptr, line.len + 1 });
		lines = buf_str(&metadata);
		annotating->intervals_to_skip -= mark == RECENT_INTERVAL_ENDS;
	}
	file_write_all(annotating->fd, lines);
}

static void read_annotation(struct top *top, int fd)
{
	struct look look = { .least_share = top->options.annotation_limit,
			     .colour = top->options.look.colour,
			     .show_samples = top->options.look.show_samples,
			     .show_period = top->options.look.show_period };
	SCOPED(listing_free) struct listing listing = { .grid.look = &look };
	SCOPED(reader_close) struct reader reader;
	struct buf *out = &top->annotation;
	struct err err;

	reader_open(&reader, fd, tool_names[TOOL_ANNOTATE]);
	for (enum item item; (item = reader_next(&reader, &err)) != ITEM_EOF;) {
		if (item == ITEM_FAILED || !listing_take(&listing, item, &reader, out, &err)) {
			text_add_name(out, str_of(err.text));
			buf_add_char(out, '\n');
			break;
		}
		if (item == ITEM_ERROR) {
			text_add_name(out, meta_get(reader.fields.line, "message"));
			buf_add_char(out, '\n');
		}
	}
	listing_draw(&listing, out);
	if (listing.annotation.largest_share > 0)
		top->hottest_offset =
			listing.grid.row_offsets.items[listing.annotation.hottest_row];
}

/* Its failures come as #error and are shown in its place; they need not pile up as messages too. */
static bool start_quietly(struct child *annotate, const struct words *words, struct err *err)
{
	AUTO_CLOSE int messages = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	AUTO_CLOSE int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);

	dup2(nowhere, STDERR_FILENO);
	bool started = child_start(annotate, tool_names[TOOL_ANNOTATE], words, CHILD_PIPE,
				   CHILD_PIPE, err);

	dup2(messages, STDERR_FILENO);
	return started;
}

void stages_annotate(struct top *top)
{
	SCOPED(words_free) struct words words = { 0 };
	SCOPED(child_stop) struct child annotate = { 0 };
	size_t intervals = top->recent.intervals;
	struct err err;

	top->page.lines.count = 0;
	top->annotation.len = top->hottest_offset = 0;
	words_add_all(&words, &top->options.words[TOOL_ANNOTATE]);
	words_add(&words, "--symbol=%s", top->symbol);
	if (top->dso)
		words_add(&words, "--dsos=%s", top->dso);
	if (!start_quietly(&annotate, &words, &err))
		stage_die(&err);
	recent_replay(&top->recent, replay_to_annotate,
		      &(struct annotating){ annotate.to,
					    top->options.zero && intervals ? intervals - 1 : 0 });
	file_write_all(annotate.to, STR("#end\n"));
	file_close(&annotate.to);
	read_annotation(top, annotate.from);
}
