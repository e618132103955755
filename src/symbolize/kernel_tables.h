/* The tables outside the stream that fit a section's kernel, each sought on first need. */
#pragma once
#include "kernel.h"

/* That of --kallsyms, or else perf's copy for this build. */
struct shifted_kallsyms kernel_tables_kallsyms(struct section *section);
/* That of --vmlinux, or else one of this build in a usual place, or NULL. Sets image_shift. */
struct build *kernel_tables_image(struct section *section);
