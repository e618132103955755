#include "debuginfo/dwarffile.h"

#include <stdio.h>
#include <zstd.h>

#include "base/cursor.h"
#include "base/file.h"

enum { COMPRESSED_WITH_ZSTD = 2 };

/* libdw reads and expands every section that it knows, and the others are most of the bytes. */
static const char *const NEEDED[] = { "info",	  "abbrev", "str",    "str_offsets", "line",
				      "line_str", "addr",   "ranges", "rnglists" };

bool dwarffile_is_in(int fd)
{
	AUTO_ELF Elf *elf = elffile_begin(fd);
	GElf_Shdr header;

	return elffile_section_named(elf, ".debug_info", &header) ||
	       elffile_section_named(elf, ".zdebug_info", &header);
}

/* libdw would follow .gnu_debugaltlink to whatever is at its path, of any build. */
static bool is_unwanted(struct str name)
{
	if (!str_skip(&name, ".debug_") && !str_skip(&name, ".zdebug_"))
		return str_is(name, ".gnu_debugaltlink") || str_is(name, ".gdb_index");
	for (size_t i = 0; i < COUNT_OF(NEEDED); i++)
		if (str_is(name, NEEDED[i]))
			return false;
	return true;
}

/* libelf knows zstd only from 0.189 on, and then not in every build. */
static void expand_zstd(struct dwarffile *file, Elf_Scn *section, GElf_Shdr *header)
{
	size_t skipped = gelf_fsize(file->elf, ELF_T_CHDR, 1, EV_CURRENT);
	/* libelf keeps two views of a section, and which one libdw takes depends on its version. */
	Elf_Data *data = elf_rawdata(section, NULL), *translated = elf_getdata(section, NULL);
	GElf_Chdr packed;

	if (!data || !translated || !gelf_getchdr(section, &packed) ||
	    packed.ch_type != COMPRESSED_WITH_ZSTD)
		return;
	/* The size may be damaged, so running out of memory is no reason to end. */
	void *bytes = malloc(packed.ch_size);

	array_push(&file->expanded, bytes);
	if (!bytes || ZSTD_decompress(bytes, packed.ch_size, (char *)data->d_buf + skipped,
				      data->d_size - skipped) != packed.ch_size) {
		header->sh_type = SHT_NOBITS;
		return;
	}
	data->d_buf = bytes;
	data->d_size = packed.ch_size;
	*translated = *data;
	header->sh_flags &= ~(uint64_t)SHF_COMPRESSED;
}

/* Changes only our own copy of the section headers. */
static void prepare_sections(struct dwarffile *file)
{
	size_t names;
	GElf_Shdr header;

	if (elf_getshdrstrndx(file->elf, &names) != 0)
		return;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		if (!gelf_getshdr(section, &header))
			continue;
		if (header.sh_flags & SHF_EXECINSTR)
			ranges_insert(
				&file->code,
				(struct range){ header.sh_addr, header.sh_addr + header.sh_size });
		if (is_unwanted(str_of(elf_strptr(file->elf, names, header.sh_name))))
			header.sh_type = SHT_NOBITS;
		else if (header.sh_flags & SHF_COMPRESSED)
			expand_zstd(file, section, &header);
		gelf_update_shdr(section, &header);
	}
}

static char *folder_of(int fd)
{
	char link[32];

	snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
	char *path = realpath(link, NULL);

	if (path)
		*strrchr(path, '/') = '\0';
	return path;
}

static struct dwarffile *read_alone(int fd)
{
	struct dwarffile *file = xcalloc(1, sizeof *file);

	file->elf = elffile_begin(fd);
	prepare_sections(file);
	file->dwarf = file->elf ? dwarf_begin_elf(file->elf, DWARF_C_READ, NULL) : NULL;
	if (!file->dwarf) {
		dwarffile_free(file);
		return NULL;
	}
	elf_cntl(file->elf, ELF_C_FDDONE);
	/* With no descriptor left, only what libdw has read has data. */
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		const Elf_Data *data = elf_rawdata(section, NULL);

		file->size += data && data->d_buf ? data->d_size : 0;
	}
	file->folder = folder_of(fd);
	return file;
}

/* How a file names the one that it shares, in DWARF 5's way or in GNU's older one. */
struct link {
	const char *path;
	struct str id;
	bool is_build_id;
};

static struct link link_in(Elf *elf)
{
	GElf_Shdr header;
	Elf_Scn *gnu = elffile_section_named(elf, ".gnu_debugaltlink", &header);
	struct cursor cursor = cursor_over(elffile_bytes(
		elffile_data(gnu ?: elffile_section_named(elf, ".debug_sup", &header))));

	cursor_bytes(&cursor, gnu ? 0 : 3); /* a version and a flag */
	struct str path =
		cursor_bytes(&cursor, cursor.left ? strnlen(cursor.at, cursor.left) + 1 : 1);
	struct str id = cursor_bytes(&cursor, gnu ? cursor.left : cursor_u8(&cursor));

	return cursor.overrun || !id.len ? (struct link){ 0 } : (struct link){ path.ptr, id, gnu };
}

static int open_linked(int root, const char *path, const struct link *link)
{
	SCOPED(buf_free) struct buf build_id = { 0 };
	int fd = elffile_open(root, path);
	AUTO_ELF Elf *elf = elffile_begin(fd);

	elffile_spell_build_id(&build_id, link->id);
	if (link->is_build_id ? !elffile_matches(fd, buf_str(&build_id))
			      : !str_equal(link_in(elf).id, link->id))
		file_close(&fd);
	return fd;
}

static int find_shared(int fd, const char *folder, const struct debug_search *search)
{
	AUTO_ELF Elf *elf = elffile_begin(fd);
	struct link link = link_in(elf);

	if (!link.path)
		return -1;
	AUTO_FREE char *path = xasprintf("%s/%s", *link.path == '/' ? "" : folder ?: ".", link.path);
	int found = open_linked(search->root, path, &link);

	if (found < 0 && search->root != AT_FDCWD)
		found = open_linked(AT_FDCWD, path, &link);
	if (found >= 0 || !link.is_build_id)
		return found;
	SCOPED(buf_free) struct buf build_id = { 0 };

	elffile_spell_build_id(&build_id, link.id);
	return debugfile_find_by_build_id(buf_str(&build_id), search);
}

struct dwarffile *dwarffile_read(int fd, const struct debug_search *search)
{
	struct dwarffile *file = read_alone(fd);

	if (!file)
		return NULL;
	AUTO_CLOSE int shared = find_shared(fd, file->folder, search);

	if (shared >= 0 && (file->shared = read_alone(shared))) {
		dwarf_setalt(file->dwarf, file->shared->dwarf);
		file->size += file->shared->size;
	}
	return file;
}

void dwarffile_free(struct dwarffile *file)
{
	while (file) {
		struct dwarffile *shared = file->shared;

		dwarf_end(file->dwarf);
		elf_end(file->elf);
		array_each(bytes, &file->expanded)
			free(*bytes);
		array_free(&file->expanded);
		ranges_free(&file->code);
		free(file->folder);
		free(file);
		file = shared;
	}
}
