/* A source_place in the making. Its arrays are reused from one look-up to the next. */
#pragma once
#include "base/array.h"
#include "debuginfo/debuginfo.h"

struct answer {
	ARRAY(struct inlined_call) calls;
	struct source_line line;
	struct str function_file;
};
