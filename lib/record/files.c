#include "record/files.h"

#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/binary.h"
#include "binary/debugfile.h"
#include "record/reach.h"
#include "stream/meta.h"

enum { FEWEST_FILES_SWEPT = 1024, MOST_FILES_HELD = 1024, MOST_PUBLIC_PATHS = 16 };

static const char unknown_identity[] = "unknown";

/* Where any user could open the file when we looked. */
struct public_path {
	char *path;
	struct stat status;
};

static bool is_live(const struct files *files)
{
	return files->setup->source == TRANSCRIPT_LIVE;
}

static void let_go(struct files *files, struct mapped_file *file)
{
	if (file->fd < 0)
		return;
	if (file->binary)
		binary_release(file->binary);
	file_close(&file->fd);
	file->sought = false;
	files->held--;
}

static void free_file(struct files *files, struct mapped_file *file)
{
	binary_free(file->binary);
	file->binary = NULL;
	let_go(files, file);
	cfi_close(file->cfi);
	array_each(public, &file->public_paths)
		free(public->path);
	array_free(&file->public_paths);
	idmap_free(&file->hits);
	idmap_free(&file->told);
	free(file->identity);
	free(file->path);
	free(file);
}

/* A file that others can reach is the cheapest to lose: only its vanishing would matter. */
static bool is_less_needed(const struct mapped_file *a, const struct mapped_file *b)
{
	bool a_needed = a->hits.count ? !a->binary : a->tells_names,
	     b_needed = b->hits.count ? !b->binary : b->tells_names;

	return a_needed != b_needed ? b_needed : a->used_at < b->used_at;
}

static void hold(struct files *files, struct mapped_file *file, int fd)
{
	struct rlimit descriptors = { 0 };
	struct mapped_file *spare = NULL;

	if (fd < 0 || file->fd >= 0) {
		file_close(&fd);
		return;
	}
	/* A file may come to need three descriptors, and the events need theirs. */
	getrlimit(RLIMIT_NOFILE, &descriptors);
	if (files->held >= MIN(descriptors.rlim_cur / 6, MOST_FILES_HELD))
		array_each(other, &files->all)
			if ((*other)->fd >= 0 && (!spare || is_less_needed(*other, spare)))
				spare = *other;
	if (spare)
		let_go(files, spare);
	file->fd = fd;
	files->held++;
}

static struct mapped_file **slot_in(struct dict *dict, struct str key)
{
	dict->value_size = sizeof(struct mapped_file *);
	return dict_put(dict, key, NULL);
}

static void withdraw_names(struct files *files, const struct mapped_file *file)
{
	if (!file->told.count)
		return;
	meta_begin(files->out, "forget");
	meta_add_text(files->out, "file", str_of(file->identity));
	meta_end(files->out);
}

/* Forgets the files that no process has mapped any more, once there are many. */
static void sweep(struct files *files)
{
	size_t kept = 0;

	if (files->all.count <= MAX(files->sweep_above, FEWEST_FILES_SWEPT))
		return;
	idmap_each(slot, &files->processes->by_pid) {
		const struct ranges *maps = &((struct process *)slot->value)->maps;

		for (size_t i = 0; i < maps->count; i++)
			if (ranges_at(maps, i)->owner)
				((struct mapped_file *)ranges_at(maps, i)->owner)->in_use = true;
	}
	dict_free(&files->by_identity);
	dict_free(&files->by_inode);
	for (size_t i = 0; i < files->all.count; i++) {
		struct mapped_file *file = files->all.items[i];

		if (!file->in_use && file != files->vdso) {
			withdraw_names(files, file);
			free_file(files, file);
			continue;
		}
		file->in_use = false;
		files->all.items[kept++] = *slot_in(&files->by_identity, str_of(file->identity)) =
			file;
	}
	files->all.count = kept;
	files->sweep_above = 2 * kept;
}

static struct mapped_file *file_with(struct files *files, const char *identity, bool is_build_id,
				     const char *path)
{
	struct mapped_file **slot = slot_in(&files->by_identity, str_of(identity));

	if (!*slot) {
		*slot = xmalloc(sizeof **slot);
		**slot = (struct mapped_file){ xstrdup(identity), is_build_id, xstrdup(path),
					       .fd = -1 };
		array_push(&files->all, *slot);
	}
	(*slot)->used_at = ++files->uses;
	return *slot;
}

/* Takes the descriptor. */
static struct mapped_file *file_open_as(struct files *files, int fd, const char *path)
{
	if (fd < 0)
		return file_with(files, unknown_identity, false, path);
	struct identity identity = elffile_identity(fd);
	struct mapped_file *file = file_with(files, identity.text, identity.is_build_id, path);

	hold(files, file, fd);
	return file;
}

static void tell_name(struct files *files, struct mapped_file *file, uint64_t offset)
{
	const struct function *function =
		file->binary ? binary_function_at(file->binary, offset) : NULL;

	if (!function || idmap_put(&file->told, function->offset, file))
		return;
	meta_begin(files->out, "sym");
	meta_add_text(files->out, "file", str_of(file->identity));
	meta_add_hex(files->out, "start", function->offset);
	meta_add_hex(files->out, "size", function->size);
	meta_add_hex(files->out, "vaddr", function->vaddr);
	if (function->source.len)
		meta_add_text(files->out, "source", function->source);
	meta_add_text(files->out, "name", function->name);
	meta_end(files->out);
}

/* Writes the names of all hits so far. pid, unless 0, may see a debug file that we do not. */
static void start_telling(struct files *files, struct mapped_file *file, int32_t pid)
{
	file->tells_names = file->tracks_hits = true;
	if (file->binary || !file->hits.count || file->fd < 0 ||
	    !elffile_matches(file->fd, str_of(file->identity)))
		return;
	AUTO_CLOSE int root = pid ? reach_root(pid) : -1;
	int debug_fd =
		root < 0 ? -1
			 : debugfile_find(file->fd, file->path, &(struct debug_search){ root });

	if (debug_fd < 0)
		debug_fd = debugfile_find(file->fd, file->path, &(struct debug_search){ AT_FDCWD });
	file->binary = binary_new(fcntl(file->fd, F_DUPFD_CLOEXEC, 0), debug_fd);
	idmap_each(hit, &file->hits)
		tell_name(files, file, hit->id);
}

static bool is_public_at(struct files *files, struct mapped_file *file, const char *path)
{
	struct public_path public;

	array_each(known, &file->public_paths)
		if (strcmp(known->path, path) == 0)
			return true;
	if (file->public_paths.count == MOST_PUBLIC_PATHS || !reach_is_public(path))
		return false;
	int fd = reach_own_file(&(struct reach_clues){ path, str_of(file->identity) });
	bool found = fd >= 0 && fstat(fd, &public.status) == 0;

	hold(files, file, fd);
	if (found) {
		public.path = xstrdup(path);
		array_push(&file->public_paths, public);
	}
	return found;
}

static struct mapped_file *map_vdso(struct files *files, const struct record_mmap *map,
				    struct mapped_file *named)
{
	/* A 32-bit process has another vDSO than ours, and a recording may be of another kernel. */
	if (!named && (!is_live(files) || map->start <= UINT32_MAX))
		return file_with(files, unknown_identity, false, "[vdso]");
	if (!files->vdso) {
		files->vdso = file_open_as(files, reach_vdso(), "[vdso]");
		if (files->vdso->fd >= 0)
			start_telling(files, files->vdso, 0);
	}
	return named ?: files->vdso;
}

static struct mapped_file *map_by_inode(struct files *files, const struct reach_clues *clues)
{
	uint64_t key[] = { clues->device, clues->inode };
	struct mapped_file **slot =
		slot_in(&files->by_inode, (struct str){ (const char *)key, sizeof key });

	if (!*slot) {
		bool findable = clues->inode && files->setup->source != TRANSCRIPT_FOREIGN;
		int fd = findable ? reach_file(clues, files->processes) : -1;
		struct mapped_file *file = file_open_as(files, fd, clues->path);

		if (fd < 0)
			return file;
		*slot = file;
	}
	return *slot;
}

static bool is_anonymous(struct str path)
{
	static const char *const prefixes[] = { "//anon",    "[anon",	       "[heap]", "[stack",
						"/dev/zero", "/anon_hugepage", "/SYSV" };

	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (str_starts(path, prefixes[i]))
			return true;
	return !path.len;
}

static bool holds_elf(int fd)
{
	AUTO_ELF Elf *elf = elffile_begin(fd);

	return elf;
}

struct mapped_file *files_map(struct files *files, const struct record *record, const char *path)
{
	const struct record_mmap *map = &record->mmap;
	int64_t utc_offset_ns = files->setup->utc_offset_ns;
	struct reach_clues clues = { path,
				     { 0 },
				     map->device,
				     map->inode,
				     utc_offset_ns && record->time_ns
					     ? utc_offset_ns + (int64_t)record->time_ns
					     : 0,
				     is_live(files) ? record->pid : 0,
				     map->start,
				     map->start + map->size };
	struct mapped_file *file = NULL;

	if (is_anonymous(str_of(path)))
		return NULL;
	sweep(files);
	if (map->build_id.len) {
		SCOPED(buf_free) struct buf build_id = { 0 };

		elffile_spell_build_id(&build_id, map->build_id);
		file = file_with(files, buf_text(&build_id), true, path);
	}
	if (strcmp(path, "[vdso]") == 0)
		return map_vdso(files, map, file);
	if (!file)
		file = map_by_inode(files, &clues);
	/* JITs keep code in a memfd to map it twice; but a program can be run from one too. */
	if (!file->has_build_id && str_starts(str_of(path), "/memfd:") && !holds_elf(file->fd))
		return NULL;
	if (!is_live(files) || strcmp(file->identity, unknown_identity) == 0)
		return file;
	file->tracks_hits = true;
	if (!file->tells_names && is_public_at(files, file, path))
		return file;
	clues.identity = str_of(file->identity);
	if (file->fd < 0 && !file->binary)
		hold(files, file, reach_file(&clues, files->processes));
	start_telling(files, file, record->pid);
	return file;
}

/* For a file that was let go, or that was never needed before. */
static void seek(struct files *files, int32_t pid, const struct range *map)
{
	struct mapped_file *file = map->owner;
	struct reach_clues clues = { file->path, str_of(file->identity),
				     .pid = is_live(files) ? pid : 0, .start = map->start,
				     .end = map->end };

	if (file->fd >= 0 || file->sought || strcmp(file->identity, unknown_identity) == 0)
		return;
	int fd = strcmp(file->path, "[vdso]") == 0 && is_live(files)
			 ? reach_vdso()
			 : reach_file(&clues, files->processes);

	if (fd < 0 && file->has_build_id)
		fd = debugfile_find_copy(clues.identity, &(struct debug_search){ AT_FDCWD });
	hold(files, file, fd);
	file->sought = true;
}

void files_note_hit(struct files *files, int32_t pid, const struct range *map, uint64_t offset)
{
	struct mapped_file *file = map->owner;

	idmap_put(&file->hits, offset, file);
	file->used_at = ++files->uses;
	if (file->binary) {
		tell_name(files, file, offset);
		return;
	}
	seek(files, pid, map);
	if (file->tells_names)
		start_telling(files, file, is_live(files) ? pid : 0);
}

struct cfi *files_cfi(struct files *files, int32_t pid, const struct range *map)
{
	struct mapped_file *file = map->owner;

	if (!file->sought_cfi) {
		seek(files, pid, map);
		if (file->fd >= 0 && elffile_matches(file->fd, str_of(file->identity)))
			file->cfi = cfi_open(file->fd);
		file->sought_cfi = true;
	}
	return file->cfi;
}

static bool has_vanished(const struct public_path *public)
{
	const struct stat *then = &public->status;
	struct stat now;

	return stat(public->path, &now) < 0 || now.st_ino != then->st_ino ||
	       now.st_dev != then->st_dev || now.st_mode != then->st_mode ||
	       now.st_size != then->st_size || now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
	       now.st_mtim.tv_nsec != then->st_mtim.tv_nsec;
}

void files_refresh(struct files *files)
{
	/* An inode stands for a file only while we know that it is still mapped. */
	dict_free(&files->by_inode);
	array_each(file, &files->all)
		if ((*file)->hits.count && !(*file)->tells_names)
			array_each(public, &(*file)->public_paths)
				if (has_vanished(public))
					start_telling(files, *file, 0);
}

void files_free(struct files *files)
{
	array_each(file, &files->all)
		free_file(files, *file);
	array_free(&files->all);
	dict_free(&files->by_identity);
	dict_free(&files->by_inode);
}
