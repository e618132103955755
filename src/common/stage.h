/* What every tool does as a stage of a pipeline: its messages, its output, and how it ends. */
#pragma once
#include "stream/format.h"
#include "stream/writer.h"

enum { STATUS_FAILURE = 1, STATUS_USAGE = 2, STATUS_REGRESSION = 3 };

/* First of all in main. */
void stage_init(const char *name);
const char *stage_name(void);

/* Standard output, unless the tool opens the writer on something else. */
struct writer *stage_output(void);
/* From now on, a failure is also written to the output as #error. */
void stage_writes_records(enum stream_kind kind);
/* From now on it is not. */
void stage_writes_text(void);
/* Flushes the output, and ends the program if it cannot be written. */
void stage_flush(void);
/* Ends the program for a failed write: quietly, if the reader has gone. */
_Noreturn void stage_output_failed(int code);

/* Appends an #error line in this tool's name, without a newline. */
void stage_spell_error(struct buf *line, int status, const char *message);
/* Writes such a line, if the output is records. */
void stage_write_error(struct str line);

/* One line on standard error, made safe for a terminal. A note shows only at a terminal. */
void stage_warn(const char *format, ...) PRINTF_LIKE(1);
void stage_note(const char *format, ...) PRINTF_LIKE(1);

/* A warning that also goes into the stream, as a #note. out must stand at the start of a line. */
void stage_warn_in(struct buf *out, const char *format, ...) PRINTF_LIKE(2);

/* Says why, writes #error, and exits. The output must stand at the start of a line. */
_Noreturn void stage_fail(int status, const char *format, ...) PRINTF_LIKE(2);
#define stage_usage(...) stage_fail(STATUS_USAGE, __VA_ARGS__)
#define stage_die(err) stage_fail(STATUS_FAILURE, "%s", (err)->text)

/* Flushes the output and exits. */
_Noreturn void stage_exit(int status);
