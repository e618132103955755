#include "common/stage.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "stream/escape.h"
#include "stream/meta.h"

static struct {
	const char *name;
	struct writer output;
	bool writes_records;
	enum stream_kind kind;
} stage;

static void do_nothing(int signal_number)
{
	(void)signal_number;
}

/* Turns a fatal signal into a failed write. Unlike SIG_IGN, a handler does not pass to a command.
 */
static void survive(int signal_number)
{
	if (signal(signal_number, do_nothing) == SIG_IGN)
		signal(signal_number, SIG_IGN);
}

void stage_init(const char *name)
{
	/* Or a file that we open would take the place of a standard stream that cron left closed.
	 * Read-only, so that writing to a closed standard output stays an error. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
			exit(STATUS_FAILURE);
	survive(SIGPIPE);
	survive(SIGXFSZ);
	stage.name = name;
	writer_open(&stage.output, STDOUT_FILENO);
}

const char *stage_name(void)
{
	return stage.name;
}

struct writer *stage_output(void)
{
	return &stage.output;
}

void stage_writes_records(enum stream_kind kind)
{
	stage.writes_records = true;
	stage.kind = kind;
}

void stage_writes_text(void)
{
	stage.writes_records = false;
}

void stage_output_failed(int code)
{
	if (code == EPIPE)
		exit(128 + SIGPIPE);
	stage_warn("cannot write the output: %s", strerror(code));
	exit(STATUS_FAILURE);
}

void stage_flush(void)
{
	if (!writer_flush(&stage.output))
		stage_output_failed(stage.output.error);
}

void stage_spell_error(struct buf *line, int status, const char *message)
{
	meta_begin(line, "error");
	meta_add_i64(line, "status", status);
	meta_add_text(line, "tool", str_of(stage.name));
	meta_add_text(line, "message", str_of(message));
}

void stage_write_error(struct str line)
{
	struct buf *out = &stage.output.buf;

	/* At a terminal the message has just been shown, and nothing reads the line. */
	if (!stage.writes_records || isatty(stage.output.fd))
		return;
	if (!stage.output.flushed && !out->len)
		meta_write_section(out, stage.kind);
	writer_line(&stage.output, line);
}

static void say(const char *message)
{
	SCOPED(buf_free) struct buf line = { 0 };

	/* A progress line, ours or another stage's, may be standing there. */
	buf_printf(&line, "%s%s: ", isatty(STDERR_FILENO) ? "\r\033[K" : "", stage.name);
	escape_message(&line, str_of(message));
	buf_add_char(&line, '\n');
	file_write_all(STDERR_FILENO, buf_str(&line));
}

#define FORMAT_MESSAGE(message, format)                    \
	char message[4096];                                \
	va_list args;                                      \
	va_start(args, format);                            \
	vsnprintf(message, sizeof(message), format, args); \
	va_end(args)

void stage_warn(const char *format, ...)
{
	FORMAT_MESSAGE(message, format);
	say(message);
}

void stage_warn_in(struct buf *out, const char *format, ...)
{
	FORMAT_MESSAGE(message, format);
	say(message);
	meta_write_note(out, message);
}

void stage_note(const char *format, ...)
{
	FORMAT_MESSAGE(message, format);
	if (isatty(STDERR_FILENO))
		say(message);
}

void stage_fail(int status, const char *format, ...)
{
	FORMAT_MESSAGE(message, format);
	struct buf line = { 0 };

	say(message);
	stage_spell_error(&line, status, message);
	stage_write_error(buf_str(&line));
	buf_free(&line);
	writer_flush(&stage.output);
	exit(status);
}

void stage_exit(int status)
{
	stage_flush();
	exit(status);
}
