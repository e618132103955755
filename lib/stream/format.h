/* The constants of the record stream. pmupipe(5) is its definition. */
#pragma once

#define STREAM_MAGIC "#pmupipe"
#define STREAM_UNKNOWN "[unknown]"
#define STREAM_ABSENT "N/A" /* the value of a key that does not apply to an event */
#define STREAM_TRUNCATED "[truncated]"
#define STREAM_KERNEL_DSO "[kernel.kallsyms]"

enum {
	STREAM_VERSION = 1,
	STREAM_MAX_LINE = 16 << 20,
	STREAM_MAX_COLUMNS = 1024,
	STREAM_MAX_FRAMES = 4096,
};

enum stream_kind { STREAM_SAMPLES, STREAM_HISTOGRAM, STREAM_COUNTS, STREAM_TABLE, STREAM_KINDS };

extern const char *const stream_kind_names[STREAM_KINDS];
