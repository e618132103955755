/* The text of source files, each read once. */
#pragma once
#include "base/dict.h"
#include "debuginfo/debuginfo.h"
#include "pmu-annotate/options.h"

struct source_file {
	const char *path; /* where it was looked for */
	bool is_found;
	uint64_t modified_ns;
	struct buf text;
	ARRAY(struct str) lines;
};

/* sources is a DICT_OF(struct source_file). */
struct source_file *sources_get(struct dict *sources, struct str recorded_path,
				const struct options *options);

static inline struct str source_file_line(const struct source_file *file, unsigned number)
{
	return number - 1 < file->lines.count ? file->lines.items[number - 1] : STR("");
}
