/* C++ and Rust names as their authors wrote them. */
#pragma once
#include "base/buf.h"

/* Appends the name, demangled if it can be. A suffix such as @plt is kept. */
void demangle(struct buf *out, struct str name, bool with_params);
