/* A filter's input: the files named, or standard input, as one run of items, with the rules that
 * all filters share. Malformed input ends the program. Output is flushed before each read.
 *
 *	input_open(&input, parser.operands);
 *	for (enum item item; (item = input_next(&input)) != ITEM_EOF;)
 *		...;
 *	input_finish(&input);
 *
 * ITEM_FAILED never comes out, and ITEM_EOF only after the last file, unless file_by_file is set.
 */
#pragma once
#include "stream/reader.h"

struct input {
	struct reader reader;
	char **paths; /* those not yet opened */
	bool file_by_file; /* the tool may set it, and then calls input_open_next itself */
	bool is_open;
	bool is_live; /* a pipe or a socket: another stage is writing it */
	bool in_section;
	bool incomplete; /* some section has stopped before its #end */
	int status; /* of the first failure, or 0 */
	struct buf error; /* that failure's #error line, without a newline */
};

/* paths ends with NULL; none, or "-", is standard input. Opens the first. */
void input_open(struct input *input, char **paths);
void input_close(struct input *input);

/* All of input_next but its commonest case. took says whether a new line has been taken. */
enum item input_step(struct input *input, bool took);

static inline enum item input_next(struct input *input)
{
	bool took = reader_take(&input->reader);

	return took && reader_has_record(&input->reader) ? ITEM_RECORD : input_step(input, took);
}

/* For tools that go file by file: whether the current one is a record stream (if not, its bytes
 * are in reader.lines), and on to the next (false after the last). */
bool input_is_stream(struct input *input);
bool input_open_next(struct input *input);

/* After ITEM_DRAINED: whether more input, or its end, arrives within timeout_ms (-1: for good).
 * Ends the program quietly if the output's reader goes away meanwhile. */
bool input_wait(struct input *input, int timeout_ms);

static inline struct str input_line(const struct input *input)
{
	return input->reader.fields.line;
}

static inline struct str input_field(const struct input *input, int column)
{
	return fields_get(&input->reader.fields, column);
}

/* Ends the program for a fault in the current line, which it names. */
_Noreturn void input_fail(const struct input *input, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void input_bad_value(const struct input *input, int column);

/* Passes the first failure on as #error, if the output is records, and exits with its status.
 * A tool writes its own #end before this, unless the input is incomplete. */
_Noreturn void input_finish(struct input *input);
