/* A second reader of the input that runs ahead of the first, and takes nothing from it.
 * What it pulls out of a pipe waits in an unlinked file, from which the first then reads. */
#pragma once
#include "common/input.h"

struct peek {
	struct input *input;
	struct lines lines; /* numbered as the first reader's */
	struct fields fields;
	off_t offset; /* of its next read, in the input or the spool */
	int spool; /* -1 until it is needed */
	off_t spooled;
	int pipe; /* the input's own descriptor while the spool stands in for it; else -1 */
};

enum peek_result { PEEK_MORE, PEEK_IDLE, PEEK_END };

void peek_init(struct peek *peek, struct input *input);
/* Before reading: starts after the first reader's current line, unless it is ahead already. */
void peek_catch_up(struct peek *peek);
/* Reads more for lines_take, waiting for a pipe up to timeout_ms (-1: for good). */
enum peek_result peek_fill(struct peek *peek, int timeout_ms);
/* The line numbers of a new section may be those of another file. */
void peek_forget(struct peek *peek);
/* To be called at each ITEM_DRAINED: hands the pipe back once the spool is used up. */
void peek_drained(struct peek *peek);
