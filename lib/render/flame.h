/* A flame graph: one SVG that needs nothing else, with a graph for each event. It is whole as a
 * still picture; where scripts run, flame.js adds zoom and search. */
#pragma once
#include "render/paths.h"

/* paths are sorted with PATHS_BY_FILE. warnings are lines from caveats.h. */
void flame_draw(const struct profile *profile, const struct paths *paths, struct str warnings,
		struct buf *out);
