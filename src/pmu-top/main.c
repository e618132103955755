/* pmu-top: the pipeline, live. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "common/display.h"
#include "common/stage.h"
#include "common/stop.h"
#include "pmu-top/feed.h"
#include "pmu-top/keys.h"
#include "pmu-top/page.h"
#include "pmu-top/paint.h"
#include "pmu-top/source.h"
#include "pmu-top/stages.h"
#include "top/screen.h"

enum {
	FIRST_TABLE_MS = 200,
	POKE_MS = 150, /* before a refresh, for a flight recorder's samples to arrive */
	MOST_MESSAGES = 64 << 10,
};

static struct top top;
static int own_stderr = -1;

/* Messages would be drawn over, and vanish with the screen; so they wait in memory, ours and the
 * stages' alike. */
static void hold_messages(void)
{
	AUTO_CLOSE int held = memfd_create("messages", MFD_CLOEXEC);

	own_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	if (held < 0 || fcntl(held, F_SETFL, O_APPEND) < 0 || dup2(held, STDERR_FILENO) < 0)
		stage_fail(STATUS_FAILURE, "cannot hold messages back: %s", strerror(errno));
}

/* A command may print for ever. */
static void bound_messages(void)
{
	if (lseek(STDERR_FILENO, 0, SEEK_END) > MOST_MESSAGES && ftruncate(STDERR_FILENO, 0) == 0)
		stage_warn("earlier output has been dropped");
}

static void clean_up(void)
{
	SCOPED(buf_free) struct buf messages = { 0 };

	screen_close();
	/* What the stages say of being stopped is no news. */
	if (own_stderr >= 0 && lseek(STDERR_FILENO, 0, SEEK_SET) == 0)
		file_read_rest(STDERR_FILENO, &messages);
	close(STDIN_FILENO);
	child_stop(&top.histo);
	child_stop(&top.symbolize);
	child_stop(&top.sampler);
	file_write_all(own_stderr, buf_str(&messages));
}

static void show(void)
{
	if (top.is_interactive)
		top.options.look.screen_width = (size_t)screen_columns();
	page_compose(&top);
	if (top.is_interactive) {
		paint(&top);
		bound_messages();
		return;
	}
	if (stage_output()->flushed)
		writer_end_line(stage_output());
	page_write(&top.page, &stage_output()->buf);
	stage_flush();
}

static void take_keys(void)
{
	for (int key; !top.is_over && (key = screen_key()) != SCREEN_NO_KEY;) {
		if (key != SCREEN_RESIZE)
			keys_press(&top, key);
		show();
	}
}

/* How long until the next refresh, or -1 if none is coming. */
static int64_t time_to_refresh_ms(bool is_stored)
{
	if (top.is_paused || top.has_ended || is_stored || !top.has_columns)
		return -1;
	bool is_first = top.traffic.samples == top.caveats.samples;
	uint64_t delay_ns = top.options.delay_ns, spent_ns = clock_now_ns() - top.interval_start_ns;

	if (is_first && top.traffic.samples)
		delay_ns = MIN(delay_ns, FIRST_TABLE_MS * NS_PER_MS);
	return spent_ns < delay_ns ? (int64_t)MIN((delay_ns - spent_ns) / NS_PER_MS + 1, INT32_MAX)
				   : 0;
}

/* A flight recorder is asked for its samples just before each refresh, and often until it has sent
 * any. Returns how long to wait now. */
static int64_t poke_in_time(int64_t refresh_ms)
{
	static uint64_t poked_ns;
	uint64_t now_ns = clock_now_ns();

	if (top.caveats.samples && refresh_ms > POKE_MS)
		return refresh_ms - POKE_MS;
	if (now_ns - poked_ns >= POKE_MS * NS_PER_MS || poked_ns < top.interval_start_ns) {
		source_poke(&top);
		poked_ns = now_ns;
	}
	return MIN(refresh_ms, POKE_MS);
}

static void take_samples(void)
{
	feed_read(&top);
	if (!top.has_ended)
		return;
	if (top.input.status && !top.caveats.samples)
		input_finish(&top.input);
	/* An empty last interval would only wipe a zeroed table. */
	bool has_news = top.traffic.samples || !top.last_traffic.length_ns;

	if (top.has_columns && has_news)
		stages_refresh(&top);
	if (has_news || top.is_interactive)
		show();
	top.is_over = !top.is_interactive;
}

static void run(int keyboard, bool is_stored)
{
	while (!top.is_over && !stop_signal()) {
		struct pollfd fds[] = { { top.has_ended ? -1 : STDIN_FILENO, POLLIN },
					{ keyboard, POLLIN },
					{ stop_fd(), POLLIN } };
		int64_t wait_ms = time_to_refresh_ms(is_stored);

		if (top.options.overwrite && wait_ms >= 0)
			wait_ms = poke_in_time(wait_ms);
		poll(fds, COUNT_OF(fds), (int)wait_ms);
		stop_clear_fd();
		top.is_over = fds[1].revents & (POLLHUP | POLLERR);
		if (fds[0].revents && !stop_signal())
			take_samples();
		if (top.is_interactive)
			take_keys();
		if (time_to_refresh_ms(is_stored) == 0) {
			stages_refresh(&top);
			show();
		}
	}
}

/* symbolize writes its tables in place of the samples, once those end. */
static _Noreturn void dump_symbols(void)
{
	SCOPED(words_free) struct words none = { 0 };
	struct child fmt;
	struct err err;

	if (!child_start(&fmt, "pmu-fmt", &none, STDIN_FILENO, STDOUT_FILENO, &err))
		stage_die(&err);
	stage_note("the symbol tables follow when sampling ends; press Ctrl-C");
	command_wait(&fmt.command, -1);
	stage_exit(fmt.command.status);
}

static int open_screen(void)
{
	struct err err;
	int keyboard = screen_open(&err);

	if (keyboard < 0)
		stage_die(&err);
	/* Ctrl-\ would leave the terminal as we have set it. */
	signal(SIGQUIT, SIG_IGN);
	top.options.look.colour = display_wants_colour();
	show();
	return keyboard;
}

int main(int argc, char **argv)
{
	static char *no_paths[] = { NULL };
	struct stat status;

	top.interval_start_ns = clock_now_ns();
	stage_init("pmu-top");
	options_parse(&top.options, argc, argv);
	top.is_interactive = isatty(STDOUT_FILENO) && !top.options.dump_symtab;
	top.symbol = top.options.symbol ? xstrdup(top.options.symbol) : NULL;
	/* A file is one interval, however long it takes to read. */
	bool is_stored = !top.options.starts_sampler && fstat(STDIN_FILENO, &status) == 0 &&
			 S_ISREG(status.st_mode);

	summary_init(&top.summary);
	atexit(clean_up);
	if (top.is_interactive)
		hold_messages();
	source_start(&top);
	input_open(&top.input, no_paths);
	if (top.options.dump_symtab)
		dump_symbols();
	stop_watch();
	stages_restart(&top);
	run(top.is_interactive ? open_screen() : -1, is_stored);
	screen_close();
	if (!top.is_interactive && !top.has_ended && top.traffic.samples) {
		stages_refresh(&top);
		show();
	} else if (top.is_interactive && top.options.stdio) {
		top.page.lines.count = MIN(top.page.lines.count, (size_t)MAX(top.page.height, 0));
		page_write(&top.page, &stage_output()->buf);
	}
	input_finish(&top.input);
}
