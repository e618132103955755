/* Room on disk for what must wait and does not fit in memory. */
#pragma once
#include "base/err.h"

/* A private file with no name, in $TMPDIR or /var/tmp; -1 on failure. */
int scratch_open(struct err *err);
/* Fails with errno, for a file from scratch_open that would not grow. */
bool scratch_fail(struct err *err);
