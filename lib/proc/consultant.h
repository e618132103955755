/* A program that we run to ask it about an open file, such as addr2line or objdump. */
#pragma once
#include <sys/types.h>

#include "base/err.h"

/* The file's path, for its command line. */
#define CONSULTANT_FILE "/proc/self/fd/3"

struct consultant {
	pid_t pid; /* 0 when it is not running */
	int socket; /* its input and output; a read or write that stalls for minutes fails */
};

/* Its errors go nowhere, it outlasts a Ctrl-C, and it is not told of any debuginfod server.
 * It is killed when the calling thread ends. */
bool consultant_start(struct consultant *consultant, const char *const argv[], int fd,
		      struct err *err);
/* Kills it if it still runs. Accepts a zeroed one. */
void consultant_end(struct consultant *consultant);
