/* Names without the parts that change from one build of a program to the next. */
#pragma once
#include "base/buf.h"

#define STABLE_UNNAMED "[unnamed]"

/* Without compiler suffixes, hashes, symbol versions and source files. Any name that was made from
 * an address becomes STABLE_UNNAMED. */
void stable_sym(struct buf *out, struct str sym);
/* Without versions and hashes. */
void stable_dso(struct buf *out, struct str dso);
