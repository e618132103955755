#include "binary/elffile.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <inttypes.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/clock.h"
#include "base/file.h"

/* The kernel and perf keep 20 bytes of a build id, and perf may pad a shorter one with zeros. */
enum { KEPT_DIGITS = 40 };
enum { STAMPED_BYTES = 64 << 10 };

static int locate(int root, const char *path)
{
	struct open_how how = { .flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_IN_ROOT };

	if (root == AT_FDCWD)
		return open(path, (int)how.flags);
	int fd = (int)syscall(SYS_openat2, root, path, &how, sizeof how);

	/* Before Linux 5.6, under seccomp, or in a race with a rename (EAGAIN), a symlink can lead
	 * out; the caller's check of the identity then refuses the file. */
	if (fd < 0 && (errno == ENOSYS || errno == EPERM || errno == EAGAIN))
		return openat(root, path + strspn(path, "/"), (int)how.flags);
	return fd;
}

int elffile_open(int root, const char *path)
{
	AUTO_CLOSE int place = locate(root, path);
	struct stat status;
	char link[32];

	if (place < 0 || fstat(place, &status) < 0)
		return -1;
	if (!S_ISREG(status.st_mode)) {
		errno = EINVAL;
		return -1;
	}
	/* O_NONBLOCK, or the holder of a lease on the file could keep us waiting. */
	int flags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;

	snprintf(link, sizeof link, "/proc/self/fd/%d", place);
	int fd = open(link, flags);

	/* A chroot in which stored streams are read may have no /proc. */
	return fd < 0 && errno == ENOENT && root == AT_FDCWD ? open(path, flags) : fd;
}

Elf *elffile_begin(int fd)
{
	elf_version(EV_CURRENT);
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ, NULL);

	if (elf_kind(elf) != ELF_K_ELF)
		elffile_end(&elf);
	return elf;
}

void elffile_end(Elf **elf)
{
	elf_end(*elf);
	*elf = NULL;
}

void elffile_spell_build_id(struct buf *out, struct str bytes)
{
	for (size_t i = 0; i < bytes.len; i++)
		buf_printf(out, "%02x", (unsigned char)bytes.ptr[i]);
}

struct file_state elffile_state(int fd)
{
	struct stat status;

	if (fstat(fd, &status) < 0)
		return (struct file_state){ 0 };
	return (struct file_state){ (uint64_t)status.st_size,
				    (uint64_t)status.st_mtim.tv_sec * NS_PER_SECOND +
					    (uint64_t)status.st_mtim.tv_nsec };
}

/* Size and time are not enough: image layers and Nix give all their files one time. */
static struct identity elffile_stamp(int fd)
{
	struct file_state state = elffile_state(fd);
	struct identity stamp = { "unknown" };
	size_t part = MIN(state.size, STAMPED_BYTES);
	AUTO_FREE char *ends = xmalloc(2 * part + 1);

	if (pread(fd, ends, part, 0) == (ssize_t)part &&
	    pread(fd, ends + part, part, (off_t)(state.size - part)) == (ssize_t)part)
		snprintf(stamp.text, sizeof stamp.text, "%" PRIu64 "-%" PRIu64 "-%016" PRIx64,
			 state.size, state.modified_ns, (uint64_t)XXH3_64bits(ends, 2 * part));
	return stamp;
}

static struct str build_id_in(Elf_Data *notes)
{
	size_t name, bytes;
	GElf_Nhdr note;

	for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name, &bytes));)
		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
		    memcmp((char *)notes->d_buf + name, "GNU", sizeof "GNU") == 0)
			return (struct str){ (char *)notes->d_buf + bytes, note.n_descsz };
	return (struct str){ 0 };
}

/* The kernel reads the segments, where it finds an id of odd length whose section is cut short. */
static struct str find_build_id(Elf *elf)
{
	const void *bytes;
	ssize_t size = dwelf_elf_gnu_build_id(elf, &bytes);
	struct str id = { 0 };
	GElf_Phdr header;

	if (size > 0)
		return (struct str){ bytes, (size_t)size };
	for (int i = 0; !id.len && gelf_getphdr(elf, i, &header); i++)
		if (header.p_type == PT_NOTE)
			id = build_id_in(elf_getdata_rawchunk(elf, (int64_t)header.p_offset,
							      roundup(header.p_filesz, 4),
							      ELF_T_NHDR));
	return id;
}

struct identity elffile_identity(int fd)
{
	AUTO_ELF Elf *elf = elffile_begin(fd);
	SCOPED(buf_free) struct buf digits = { 0 };
	struct identity identity = { .is_build_id = true };
	struct str id = elf ? find_build_id(elf) : (struct str){ 0 };

	if (!id.len || id.len * 2 >= sizeof identity.text)
		return elffile_stamp(fd);
	elffile_spell_build_id(&digits, id);
	memcpy(identity.text, buf_text(&digits), digits.len);
	return identity;
}

bool elffile_matches(int fd, struct str identity)
{
	if (!identity.len)
		return true;
	if (str_starts(identity, "unknown"))
		return false;
	if (memchr(identity.ptr, '-', identity.len))
		return str_is(identity, elffile_stamp(fd).text);
	struct identity own = elffile_identity(fd);

	if (identity.len == KEPT_DIGITS) {
		for (size_t at = strlen(own.text); at < KEPT_DIGITS; at++)
			own.text[at] = '0';
		own.text[KEPT_DIGITS] = '\0';
	}
	return str_is(identity, own.text);
}

int elffile_open_matching(int root, const char *path, struct str identity)
{
	int fd = elffile_open(root, path);

	if (fd >= 0 && !elffile_matches(fd, identity)) {
		file_close(&fd);
		errno = ESTALE;
	}
	return fd;
}

bool elffile_is_build_id(struct str identity)
{
	for (size_t i = 0; i < identity.len; i++) {
		char digit = identity.ptr[i];

		if ((digit < '0' || digit > '9') && (digit < 'a' || digit > 'f'))
			return false;
	}
	return identity.len >= 2;
}

Elf_Scn *elffile_section_named(Elf *elf, const char *name, GElf_Shdr *header)
{
	size_t names;

	if (elf_getshdrstrndx(elf, &names) != 0)
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, header) && header->sh_type != SHT_NOBITS &&
		    str_is(str_of(elf_strptr(elf, names, header->sh_name)), name))
			return section;
	return NULL;
}

Elf_Scn *elffile_section_of_type(Elf *elf, unsigned type, GElf_Shdr *header)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, header) && header->sh_type == type)
			return section;
	return NULL;
}

Elf_Data *elffile_data(Elf_Scn *section)
{
	GElf_Shdr header;

	if (!gelf_getshdr(section, &header) ||
	    (header.sh_flags & SHF_COMPRESSED && elf_compress(section, 0, 0) < 0))
		return NULL;
	Elf_Data *data = elf_getdata(section, NULL);

	return data && data->d_buf ? data : NULL;
}
