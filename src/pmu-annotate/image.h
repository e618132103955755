/* The file of the very build that was sampled, and a function's code out of it. */
#pragma once
#include "binary/binary.h"
#include "debuginfo/debuginfo.h"
#include "pmu-annotate/options.h"
#include "pmu-annotate/profile.h"

/* A zeroed image is closed. */
struct image {
	const struct build *build;
	const char *path; /* borrowed */
	struct binary *binary;
	struct debuginfo *lines; /* NULL if there is no debug info, or no call for it */
	unsigned machine;
	uint64_t anchor; /* a kernel's, as an ELF address */
	struct buf bytes;
};

/* Opens the function's build in the image, unless that is there already. The code is valid until
 * the next call. Fails with ENOTSUP where no file is to be expected, as for generated code. */
bool image_read(struct image *image, const struct hot_function *function,
		const struct options *options, struct code *code, struct err *err);
/* Appends "puts@plt" or "work+0x20"; nothing if no function is at the ELF address. */
void image_name(const struct image *image, uint64_t address, struct buf *out);
