#include "binary/debugfile.h"

#include <elfutils/libdwelf.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "base/file.h"

#define SYSTEM_DIR "/usr/lib/debug"

/* What a candidate must be: of this build or, where there is no build id, with this checksum. */
struct wanted {
	struct str build_id;
	GElf_Word crc;
};

static bool has_crc(int fd, GElf_Word crc)
{
	unsigned char block[1 << 16];
	uLong sum = crc32(0, NULL, 0);
	ssize_t got;

	for (off_t at = 0; (got = pread(fd, block, sizeof block, at)) > 0; at += got)
		sum = crc32(sum, block, (uInt)got);
	return sum == crc;
}

static int checked(int fd, const struct wanted *wanted)
{
	if (fd >= 0 && !(wanted->build_id.len ? elffile_matches(fd, wanted->build_id)
					      : has_crc(fd, wanted->crc)))
		file_close(&fd);
	return fd;
}

static int try_path(int root, const char *dir, const char *rest, const struct wanted *wanted)
{
	AUTO_FREE char *path = xasprintf("%s/%s", dir, rest);

	return checked(elffile_open(root, path), wanted);
}

static int try_dirs(const struct debug_search *search, const char *rest,
		    const struct wanted *wanted)
{
	int fd = -1;

	for (char *const *dir = search->dirs; fd < 0 && dir && *dir; dir++)
		fd = try_path(AT_FDCWD, *dir, rest, wanted);
	if (fd < 0 && search->root != AT_FDCWD)
		fd = try_path(search->root, SYSTEM_DIR, rest, wanted);
	return fd >= 0 ? fd : try_path(AT_FDCWD, SYSTEM_DIR, rest, wanted);
}

static char *build_id_path(struct str build_id, const char *suffix)
{
	return xasprintf(".build-id/%.2s/%.*s%s", build_id.ptr, (int)build_id.len - 2,
			 build_id.ptr + 2, suffix);
}

int debugfile_open_cached(struct str build_id, const char *name)
{
	const char *home = getenv("HOME");

	if (!home || !elffile_is_build_id(build_id))
		return -1;
	AUTO_FREE char *entry = build_id_path(build_id, "");
	AUTO_FREE char *path = xasprintf("%s/.debug/%s/%s", home, entry, name);

	return elffile_open(AT_FDCWD, path);
}

static int find_by_build_id(const struct wanted *wanted, const char *suffix, const char *cached_as,
			    const struct debug_search *search)
{
	if (!elffile_is_build_id(wanted->build_id))
		return -1;
	AUTO_FREE char *rest = build_id_path(wanted->build_id, suffix);
	int fd = try_dirs(search, rest, wanted);

	return fd >= 0 ? fd : checked(debugfile_open_cached(wanted->build_id, cached_as), wanted);
}

int debugfile_find_by_build_id(struct str build_id, const struct debug_search *search)
{
	return find_by_build_id(&(struct wanted){ build_id }, ".debug", "debug", search);
}

int debugfile_find_copy(struct str build_id, const struct debug_search *search)
{
	struct wanted wanted = { build_id };
	int fd = find_by_build_id(&wanted, "", "elf", search);

	return fd >= 0 ? fd : checked(debugfile_open_cached(build_id, "vdso"), &wanted);
}

static int find_by_link(int binary_fd, const char *path, struct wanted *wanted,
			const struct debug_search *search)
{
	AUTO_ELF Elf *elf = elffile_begin(binary_fd);
	const char *link = elf ? dwelf_elf_gnu_debuglink(elf, &wanted->crc) : NULL;

	if (!link || strchr(link, '/'))
		return -1;
	struct str name = str_basename(str_of(path));
	AUTO_FREE char *dir = xasprintf("%.*s.", (int)(name.ptr - path), path);
	AUTO_FREE char *hidden = xasprintf(".debug/%s", link);
	AUTO_FREE char *mirrored = xasprintf("%s/%s", dir, link);
	/* A link of the binary's own name would find the binary, which has the same build id. */
	int fd = str_is(name, link) ? -1 : try_path(search->root, dir, link, wanted);

	if (fd < 0)
		fd = try_path(search->root, dir, hidden, wanted);
	if (fd < 0)
		fd = try_dirs(search, mirrored, wanted);
	return fd >= 0 ? fd : try_dirs(search, link, wanted);
}

static bool has_symbols(int fd)
{
	AUTO_ELF Elf *elf = elffile_begin(fd);
	GElf_Shdr header;

	return elffile_section_of_type(elf, SHT_SYMTAB, &header);
}

/* For a binary that was stripped and given no link: NAME.debug, or the copy from before. */
static int find_by_name(const char *path, const struct wanted *wanted,
			const struct debug_search *search)
{
	static const char *const suffixes[] = { ".debug", ".dbg", "" };

	for (char *const *dir = search->dirs; wanted->build_id.len && dir && *dir; dir++) {
		for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
			AUTO_FREE char *name = xasprintf(
				"%.*s%s", STR_ARG(str_basename(str_of(path))), suffixes[i]);
			int fd = try_path(AT_FDCWD, *dir, name, wanted);

			if (has_symbols(fd))
				return fd;
			file_close(&fd);
		}
	}
	return -1;
}

int debugfile_find(int fd, const char *path, const struct debug_search *search)
{
	struct identity identity = elffile_identity(fd);
	struct wanted wanted = { str_of(identity.is_build_id ? identity.text : NULL) };
	int found = debugfile_find_by_build_id(wanted.build_id, search);

	if (found < 0)
		found = find_by_link(fd, path, &wanted, search);
	return found >= 0 ? found : find_by_name(path, &wanted, search);
}
