/* A profile in pprof's format: a gzipped protocol buffer, already named. */
#pragma once
#include "render/profile.h"

/* Each event gives two sample types, its samples and its weight. Lines of warnings become
 * comments. Not for a diff. */
bool pprof_write(const struct profile *profile, struct str warnings, struct buf *out,
		 struct err *err);
