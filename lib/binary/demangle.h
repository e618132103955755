/* C++ and Rust names as their authors wrote them. */
#pragma once
#include "base/buf.h"

static inline bool demangle_applies(struct str name)
{
	return str_starts(name, "_Z") || str_starts(name, "_R");
}

/* Appends the name, demangled if it can be. A suffix such as @plt is kept. */
void demangle(struct buf *out, struct str name, bool with_params);
