/* The options of pmu-top's stages, as the stages themselves list them. */
#pragma once
#include "common/opt.h"
#include "pmu-top/options.h"

struct catalogue_option {
	struct opt opt; /* with no id */
	enum tool tool;
};

/* It lives as long as the program. */
struct catalogue {
	ARRAY(struct catalogue_option);
	struct buf helps[TOOLS];
};

void catalogue_read(struct catalogue *catalogue);
/* NULL if that tool has no such option. */
const struct opt *catalogue_find(const struct catalogue *catalogue, enum tool tool,
				 const char *name);
