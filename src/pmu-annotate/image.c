#include "pmu-annotate/image.h"

#include <errno.h>
#include <unistd.h>

#include "binary/demangle.h"
#include "record/reach.h"

/* Far more than any compiler puts in one function. */
enum { CODE_SIZE_LIMIT = 64 << 20 };

static int open_kernel(struct image *image, const struct options *options, struct err *err)
{
	struct str identity = str_of(image->build->identity);
	int fd = options->vmlinux ? elffile_open_matching(AT_FDCWD, options->vmlinux, identity)
				  : debugfile_find_by_build_id(identity, &options->search);

	image->path = options->vmlinux ?: "vmlinux";
	if (fd >= 0)
		return fd;
	if (!options->vmlinux)
		err_fill(
			err, ENOTSUP,
			"there is no image of the kernel; install its debug package, or name one with -k");
	else if (errno == ESTALE)
		err_fill(err, ESTALE, "%s is another build than the kernel that was sampled, %s",
			 image->path, identity.ptr);
	else
		err_fill_errno(err, "cannot open %s", image->path);
	return -1;
}

static int open_vdso(struct str identity)
{
	int fd = reach_vdso();

	if (fd >= 0 && (!identity.len || !elffile_matches(fd, identity))) {
		close(fd);
		return -1;
	}
	return fd;
}

static int open_mapped(struct image *image, const struct options *options, struct err *err)
{
	struct str identity = str_of(image->build->identity);
	int fd = -1, cause = ENOENT;

	array_each(path, &image->build->paths) {
		image->path = *path;
		fd = strcmp(*path, "[vdso]") == 0
			     ? open_vdso(identity)
			     : elffile_open_matching(options->search.root, *path, identity);
		if (fd >= 0)
			return fd;
		cause = errno;
	}
	fd = debugfile_find_copy(identity, &options->search);
	if (fd >= 0)
		return fd;
	if (*image->path != '/')
		err_fill(err, ENOTSUP, "no file here has the code of %s", image->path);
	else if (cause == ESTALE)
		err_fill(
			err, cause,
			"%s has changed since it was sampled: it is no longer the build %s; --symfs finds a copy of that",
			image->path, identity.ptr);
	else
		err_fill(err, cause, "cannot open %s: %s; --symfs finds a copy elsewhere",
			 image->path, strerror(cause));
	return -1;
}

static bool open_build(struct image *image, const struct options *options, struct err *err)
{
	const char *anchor = image->build->anchor;
	int fd = anchor ? open_kernel(image, options, err) : open_mapped(image, options, err);

	if (fd < 0)
		return false;
	AUTO_ELF Elf *elf = elffile_begin(fd);
	GElf_Ehdr header;

	image->machine = gelf_getehdr(elf, &header) ? header.e_machine : EM_NONE;
	image->binary = binary_new(fd, debugfile_find(fd, image->path, &options->search));
	if (!image->binary)
		return fail(err, ENOEXEC, "%s is not an ELF file", image->path);
	if (anchor && !binary_find_symbol(image->binary, str_of(anchor), &image->anchor))
		return fail(err, ENOEXEC,
			    "%s lacks the symbol %s, which tells where the kernel was loaded",
			    image->path, anchor);
	if (options->source || options->by_line)
		image->lines =
			debuginfo_open(fd, binary_debug_fd(image->binary), &options->search, NULL);
	return true;
}

/* The stream's start wins, and all its samples are inside, should the file know other bounds. */
static bool read_code(struct image *image, const struct hot_function *function, struct code *code,
		      struct err *err)
{
	bool is_kernel = image->build->anchor;
	uint64_t address = image->anchor + function->offset, size = 0;
	const struct function *found =
		is_kernel || binary_vaddr_of(image->binary, function->offset, &address)
			? binary_function_at_vaddr(image->binary, address)
			: NULL;

	if (!found)
		return fail(err, ENOEXEC,
			    "%s has no function there; --debug-dir finds its debug file",
			    image->path);
	size = found->vaddr + found->size - address;
	array_each(hit, &function->hits)
		if ((*hit)->symoff >= size)
			size = (*hit)->symoff + 1;
	int fd = binary_fd(image->binary);

	image->bytes.len = 0;
	if (!size || size > CODE_SIZE_LIMIT ||
	    pread(fd, buf_reserve(&image->bytes, size), size,
		  (off_t)(found->offset + address - found->vaddr)) != (ssize_t)size)
		return fail(err, ENOEXEC, "%s does not hold its code", image->path);
	image->bytes.len = size;
	*code = (struct code){ image->machine, address, buf_str(&image->bytes), fd };
	return true;
}

static void image_close(struct image *image)
{
	debuginfo_close(image->lines);
	binary_free(image->binary);
	buf_free(&image->bytes);
	*image = (struct image){ 0 };
}

bool image_read(struct image *image, const struct hot_function *function,
		const struct options *options, struct code *code, struct err *err)
{
	if (!function->build && str_is(function->dso, STREAM_KERNEL_DSO))
		return fail(
			err, ENOTSUP,
			"the samples do not say where the kernel was loaded; record them as root");
	if (!function->build)
		return fail(err, ENOTSUP, "the code of %s is in no file that was mapped",
			    function->dso.ptr);
	if (image->build != function->build) {
		image_close(image);
		image->build = function->build;
		if (!open_build(image, options, err)) {
			image_close(image);
			return false;
		}
	}
	return read_code(image, function, code, err);
}

void image_name(const struct image *image, uint64_t address, struct buf *out)
{
	const struct function *function = binary_function_at_vaddr(image->binary, address);

	if (!function || !function->name.len)
		return;
	demangle(out, function->name, false);
	if (address != function->vaddr) {
		buf_add_char(out, '+');
		buf_add_hex(out, address - function->vaddr);
	}
}
