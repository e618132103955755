/* Which of several names for one address a person would know: malloc, not __GI___libc_malloc. */
#pragma once
#include "base/str.h"

/* From best to worst. An old version is a name kept only for programs that were linked long ago. */
enum linkage { LINKAGE_GLOBAL, LINKAGE_WEAK, LINKAGE_OLD_VERSION, LINKAGE_LOCAL };

struct alias {
	struct str name;
	enum linkage linkage;
};

bool alias_is_better(struct alias a, struct alias b);
/* Arm's $x and $d, and the assembler's .L labels: marks within code, not names of it. */
bool alias_is_mark(struct str name);
