#include "kernel_tables.h"

#include "base/file.h"
#include "common/stage.h"
#include "section.h"

static const struct kallsyms *read_cached(struct kernel *kernel)
{
	AUTO_CLOSE int fd = debugfile_open_cached(buf_str(&kernel->build_id), "kallsyms");

	kallsyms_free(&kernel->cached);
	return fd >= 0 && kallsyms_read(&kernel->cached, fd) ? &kernel->cached : NULL;
}

struct shifted_kallsyms kernel_tables_kallsyms(struct section *section)
{
	const struct options *options = section->options;
	struct kernel *kernel = &section->kernel;
	uint64_t anchor;

	if (kernel->sought_kallsyms)
		return kernel->kallsyms;
	const struct kallsyms *table =
		options->kallsyms_path ? &options->kallsyms : read_cached(kernel);

	kernel->sought_kallsyms = true;
	/* Where the relocation cannot be checked, only the user can vouch for the table. */
	kernel->kallsyms = (struct shifted_kallsyms){ options->kallsyms_path ? table : NULL };
	if (table && kernel->anchor_address &&
	    kallsyms_address_of(table, buf_str(&kernel->anchor), &anchor))
		kernel->kallsyms =
			(struct shifted_kallsyms){ table, kernel->anchor_address - anchor };
	return kernel->kallsyms;
}

static int open_usual(struct section *section)
{
	static const char *const places[][2] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "/vmlinux" },
		{ "/boot/vmlinux-", "" },
		{ "/lib/modules/", "/build/vmlinux" },
	};
	const struct debug_search *search = &section->options->search;
	struct str build_id = buf_str(&section->kernel.build_id);
	int fd = debugfile_find_by_build_id(build_id, search);

	for (size_t i = 0; fd < 0 && i < COUNT_OF(places); i++) {
		AUTO_FREE char *path = xasprintf("%s%s%s", places[i][0],
						 buf_text(&section->kernel.release), places[i][1]);

		fd = elffile_open_matching(search->root, path, build_id);
	}
	if (fd < 0)
		fd = debugfile_find_copy(build_id, search);
	return fd >= 0 ? fd : builds_fetch(&section->builds, DEBUGINFOD_DEBUG_FILE, build_id);
}

/* NULL, or why there is no image. */
static const char *open_image(struct section *section)
{
	const char *named = section->options->vmlinux;
	struct kernel *kernel = &section->kernel;
	struct str build_id = buf_str(&kernel->build_id);
	uint64_t anchor;

	if (!kernel->anchor_address)
		return "the stream does not say where the kernel was loaded; if kernel.kptr_restrict hid that, record as root";
	if (!named && !build_id.len)
		return "the stream does not name the kernel's build";
	struct build *build = builds_get(&section->builds, build_id, STR("vmlinux"));

	if (!build->binary) {
		int fd = named ? elffile_open_matching(AT_FDCWD, named, build_id)
			       : open_usual(section);

		if (fd < 0 || !builds_adopt(&section->builds, build, fd, named ?: "vmlinux"))
			return "it is another build than the kernel that was sampled";
	}
	if (!binary_find_symbol(build->binary, buf_str(&kernel->anchor), &anchor))
		return "it lacks the symbol that tells where the kernel was loaded";
	kernel->image = build;
	kernel->image_shift = kernel->anchor_address - anchor;
	return NULL;
}

struct build *kernel_tables_image(struct section *section)
{
	const struct options *options = section->options;
	struct kernel *kernel = &section->kernel;

	if (options->ignore_vmlinux ||
	    (kernel->sought_image && (!kernel->image || kernel->image->binary)))
		return kernel->image;
	kernel->sought_image = true;
	kernel->image = NULL;
	const char *trouble = open_image(section);

	if (trouble && options->vmlinux)
		stage_warn_in(&section->output->buf, "%s is not used: %s", options->vmlinux,
			      trouble);
	return kernel->image;
}
