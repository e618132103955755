/* Files from the debuginfod servers in DEBUGINFOD_URLS. The client library brings some thirty
 * others with it, so it is loaded only when it is asked for. */
#pragma once
#include "base/err.h"
#include "base/str.h"

enum debuginfod_kind { DEBUGINFOD_DEBUG_FILE, DEBUGINFOD_BINARY, DEBUGINFOD_KINDS };

struct debuginfod {
	void *client;
	int (*find[DEBUGINFOD_KINDS])(void *client, const unsigned char *build_id, int length,
				      char **path);
};

/* The library stays loaded for good. */
bool debuginfod_connect(struct debuginfod *servers, struct err *err);
/* A descriptor of a file checked to be of this build, or -1. ENOENT means that no server has it. */
int debuginfod_fetch(const struct debuginfod *servers, enum debuginfod_kind kind,
		     struct str build_id, struct err *err);
