#include "builds.h"

#include <errno.h>
#include <sys/param.h>
#include <sys/resource.h>

#include "base/file.h"
#include "common/stage.h"

enum { MOST_PARSED = 1024, MOST_OPEN = 256, DESCRIPTORS_EACH = 3, SPARE_DESCRIPTORS = 16 };

void builds_init(struct builds *builds, const struct options *options)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	rlim_t room = MAX(limit.rlim_cur, SPARE_DESCRIPTORS + DESCRIPTORS_EACH) - SPARE_DESCRIPTORS;

	*builds = (struct builds){ options, DICT_OF(struct build *),
				   .most_open = MIN(room / DESCRIPTORS_EACH, MOST_OPEN) };
}

struct build *builds_get(struct builds *builds, struct str identity, struct str path)
{
	SCOPED(buf_free) struct buf key = { 0 };

	buf_add(&key, identity);
	if (!identity.len || str_is(identity, "unknown")) {
		buf_add_char(&key, ' ');
		buf_add(&key, path);
	}
	struct build **build = dict_put(&builds->all, buf_str(&key), NULL);

	if (!*build)
		*build = xcalloc(1, sizeof **build);
	return *build;
}

void builds_drop(struct builds *builds, struct build *build)
{
	array_each(each, &builds->parsed)
		if (*each == build)
			*each = builds->parsed.items[--builds->parsed.count];
	binary_free(build->binary);
	free(build->path);
	*build = (struct build){ 0 };
}

static bool keeps_build(void *slot)
{
	struct build *build = *(struct build **)slot;

	if (!build_survives_sweep(build)) {
		free(build);
		return false;
	}
	build->in_use = false;
	return true;
}

void builds_sweep(struct builds *builds)
{
	dict_sift(&builds->all, keeps_build);
}

static void make_room(struct builds *builds)
{
	struct build *oldest = NULL, *oldest_open = NULL;
	size_t open = 0;

	array_each(each, &builds->parsed) {
		struct build *build = *each;

		if (!oldest || build->last_use < oldest->last_use)
			oldest = build;
		if (binary_fd(build->binary) < 0)
			continue;
		open++;
		if (!oldest_open || build->last_use < oldest_open->last_use)
			oldest_open = build;
	}
	if (oldest_open && open >= builds->most_open)
		binary_release(oldest_open->binary);
	if (oldest && builds->parsed.count >= MOST_PARSED)
		builds_drop(builds, oldest);
}

int builds_fetch(struct builds *builds, enum debuginfod_kind kind, struct str identity)
{
	const struct debuginfod *servers = &builds->options->debuginfod;
	struct err err = { ENOENT };
	int fd = servers->client ? debuginfod_fetch(servers, kind, identity, &err) : -1;

	if (fd < 0 && err.code != ENOENT && !builds->warned_of_servers) {
		builds->warned_of_servers = true;
		stage_warn("%s", err.text);
	}
	return fd;
}

static bool has_symtab(int fd)
{
	AUTO_ELF Elf *elf = elffile_begin(fd);
	GElf_Shdr header;

	return elffile_section_of_type(elf, SHT_SYMTAB, &header);
}

static int find_debug_file(struct builds *builds, const struct build *build, int fd,
			   const char *path)
{
	int debug_fd = debugfile_find(fd, path, &builds->options->search);

	if (debug_fd >= 0 || !builds->options->debuginfod.client || has_symtab(fd))
		return debug_fd;
	return builds_fetch(builds, DEBUGINFOD_DEBUG_FILE, str_of(build->identity.text));
}

bool builds_adopt(struct builds *builds, struct build *build, int fd, const char *path)
{
	make_room(builds);
	build->identity = elffile_identity(fd);
	build->binary = binary_new(fd, find_debug_file(builds, build, fd, path));
	if (!build->binary) {
		errno = ENOEXEC;
		return false;
	}
	build->path = xstrdup(path);
	builds_use(builds, build);
	array_push(&builds->parsed, build);
	return true;
}

static int open_at_path(const struct options *options, const char *path, struct str identity)
{
	if (*path != '/') {
		errno = ENOENT;
		return -1;
	}
	int fd = elffile_open_matching(options->search.root, path, identity), cause = errno;

	if (fd >= 0 || !options->symfs)
		return fd;
	/* A tree put together by hand may have symlinks that lead out of it. */
	AUTO_FREE char *joined = xasprintf("%s%s", options->symfs, path);

	fd = identity.len ? elffile_open_matching(AT_FDCWD, joined, identity) : -1;
	if (fd < 0 && elffile_is_build_id(identity))
		fd = elffile_open_matching(AT_FDCWD, path, identity);
	errno = cause;
	return fd;
}

static int find_file(struct builds *builds, struct str identity, const char *path)
{
	int fd = open_at_path(builds->options, path, identity), cause = errno;

	if (fd < 0)
		fd = debugfile_find_copy(identity, &builds->options->search);
	if (fd < 0)
		fd = builds_fetch(builds, DEBUGINFOD_BINARY, identity);
	errno = cause;
	return fd;
}

bool builds_find(struct builds *builds, struct build *build, struct str identity, const char *path)
{
	int fd = find_file(builds, identity, path);

	return fd >= 0 && builds_adopt(builds, build, fd, path);
}

int builds_reopen(struct builds *builds, const struct build *build, int *debug_fd)
{
	const struct binary *binary = build->binary;

	if (binary_fd(binary) >= 0 && !binary_has_changed(binary)) {
		*debug_fd = fcntl(binary_debug_fd(binary), F_DUPFD_CLOEXEC, 0);
		return fcntl(binary_fd(binary), F_DUPFD_CLOEXEC, 0);
	}
	int fd = find_file(builds, str_of(build->identity.text), build->path);

	*debug_fd = fd < 0 ? -1 : find_debug_file(builds, build, fd, build->path);
	return fd;
}
