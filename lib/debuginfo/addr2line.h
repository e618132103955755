/* One long-lived addr2line process (GNU's, LLVM's or elfutils') that answers for one file. */
#pragma once
#include "debuginfo/answer.h"

struct addr2line;

/* program is borrowed. The process has the file open by itself. A failure to start it is
 * reported by the first addr2line_find. */
struct addr2line *addr2line_start(const char *program, int fd);
/* Ends the process. Accepts NULL. */
void addr2line_stop(struct addr2line *child);
/* Adds what it knows to an empty answer. Fails once at most: see debuginfo_find. */
bool addr2line_find(struct addr2line *child, uint64_t address, struct answer *answer,
		    struct err *err);
