#include "common/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "common/stage.h"
#include "common/stop.h"
#include "stream/meta.h"

static void close_file(struct input *input)
{
	if (!input->is_open)
		return;
	if (input->reader.lines.fd != STDIN_FILENO)
		close(input->reader.lines.fd);
	reader_close(&input->reader);
	input->is_open = false;
}

static void open_file(struct input *input, const char *path)
{
	bool is_stdin = strcmp(path, "-") == 0;
	int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0)
		stage_fail(STATUS_FAILURE, "cannot open %s: %s", path, strerror(errno));
	close_file(input);
	reader_open(&input->reader, fd, is_stdin ? "stdin" : path);
	input->is_open = true;
	input->is_live = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode);
	if (input->is_live)
		stop_sit_out_interrupt();
}

bool input_open_next(struct input *input)
{
	if (!*input->paths)
		return false;
	open_file(input, *input->paths++);
	return true;
}

void input_open(struct input *input, char **paths)
{
	*input = (struct input){ .paths = paths };
	if (!input_open_next(input))
		open_file(input, "-");
}

void input_close(struct input *input)
{
	close_file(input);
	buf_free(&input->error);
}

bool input_is_stream(struct input *input)
{
	struct err err;
	bool is_stream;

	if (!reader_sniff(&input->reader, &is_stream, &err))
		stage_die(&err);
	return is_stream;
}

bool input_wait(struct input *input, int timeout_ms)
{
	struct pollfd fds[] = { { input->reader.lines.fd, POLLIN }, { stage_output()->fd } };

	if (!input->is_live)
		return true;
	while (poll(fds, COUNT_OF(fds), timeout_ms) < 0 && errno == EINTR)
		continue;
	if (fds[1].revents)
		stage_output_failed(EPIPE);
	return fds[0].revents;
}

static void note_cut(struct input *input)
{
	AUTO_FREE char *message = xasprintf(
		"%s stops with no #end line, so the result is incomplete: an earlier stage was killed, or a file was cut short. "
		"Stages such as awk, tee and zstd die on Ctrl-C; use pmu-sample --duration, (trap '' INT; exec awk ...), tee -i or timeout --foreground",
		input->reader.name);

	input->incomplete = true;
	stage_warn("%s", message);
	if (input->status)
		return;
	input->status = STATUS_FAILURE;
	stage_spell_error(&input->error, input->status, message);
}

static void note_error(struct input *input)
{
	struct str line = input_line(input);
	uint64_t status = 0;

	input->incomplete |= input->in_section;
	/* The stage that failed has said why, but nobody hears that from a stored stream. */
	if (!input->is_live)
		stage_warn("%s records a failure: %.*s: %.*s", input->reader.name,
			   STR_ARG(meta_get(line, "tool")), STR_ARG(meta_get(line, "message")));
	if (input->status)
		return;
	meta_get_u64(line, "status", &status);
	input->status = status && status <= UINT8_MAX ? (int)status : STATUS_FAILURE;
	buf_add(&input->error, line);
}

static enum item apply_rules(struct input *input, enum item item, const struct err *err)
{
	if (item == ITEM_FAILED)
		stage_die(err);
	if (item == ITEM_DRAINED)
		stage_flush();
	else if (item == ITEM_CUT)
		note_cut(input);
	else if (item == ITEM_ERROR)
		note_error(input);
	if (item == ITEM_SECTION || item == ITEM_END || item == ITEM_CUT || item == ITEM_ERROR)
		input->in_section = item == ITEM_SECTION;
	return item;
}

enum item input_step(struct input *input, bool took)
{
	struct err err;

	if (input->reader.said_drained)
		input_wait(input, -1);
	enum item item = reader_step(&input->reader, took, &err);

	while (item == ITEM_EOF && !input->file_by_file && input_open_next(input))
		item = reader_next(&input->reader, &err);
	return apply_rules(input, item, &err);
}

void input_fail(const struct input *input, const char *format, ...)
{
	char trouble[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(trouble, sizeof trouble, format, args);
	va_end(args);
	stage_fail(STATUS_FAILURE, "%s:%" PRIu64 ": %s", input->reader.name,
		   input->reader.lines.number, trouble);
}

void input_bad_value(const struct input *input, int column)
{
	struct str value = input_field(input, column);

	input_fail(input, "\"%.*s\" is not a valid %s", (int)MIN(value.len, 80), value.ptr,
		   input->reader.columns.items[column].name);
}

void input_finish(struct input *input)
{
	if (input->status)
		stage_write_error(buf_str(&input->error));
	stage_exit(input->status);
}
