#include "files.h"

#include <errno.h>

void files_init(struct files *files)
{
	*files = (struct files){ DICT_OF(struct file), DICT_OF(struct file_names) };
}

static enum file_kind kind_of(struct str path)
{
	static const char *const anonymous[] = { "//anon", "/dev/zero", "/anon_hugepage", "/SYSV",
						 "[anon",  "[heap]",	"[stack" };

	for (size_t i = 0; i < COUNT_OF(anonymous); i++)
		if (str_starts(path, anonymous[i]))
			return FILE_ANONYMOUS;
	if (!path.len)
		return FILE_ANONYMOUS;
	if (str_starts(path, "/memfd:"))
		return FILE_MEMFD;
	return str_starts(path, "[") ? FILE_SPECIAL : FILE_ORDINARY;
}

struct file_names *files_names(struct files *files, struct str identity)
{
	return dict_put(&files->names, identity, NULL);
}

struct file *files_get(struct files *files, struct str identity, struct str path)
{
	SCOPED(buf_free) struct buf key = { 0 };
	bool added, was_deleted = str_ends(path, " (deleted)");
	struct str bare = { path.ptr, path.len - (was_deleted ? strlen(" (deleted)") : 0) };

	buf_add(&key, identity);
	buf_add_char(&key, '\0');
	buf_add(&key, path);
	struct file *file = dict_put(&files->by_mapping, buf_str(&key), &added);

	if (!added)
		return file;
	file->kind =
		elffile_is_build_id(identity) && *bare.ptr == '/' ? FILE_ORDINARY : kind_of(bare);
	file->identity = arena_copy(&files->texts, identity);
	file->path = arena_copy(&files->texts, bare);
	file->dso = file->kind == FILE_ANONYMOUS ? STR("[jit]") : str_basename(file->path);
	file->names = files_names(files, identity);
	/* Whatever is at that path now is another file, and there is no identity to say otherwise.
	 */
	if (was_deleted && !identity.len)
		file->trouble = ENOENT;
	return file;
}

void files_clear(struct files *files)
{
	dict_each(struct file_names, names, &files->names)
		given_free(&names->given);
	dict_free(&files->names);
	dict_free(&files->by_mapping);
	arena_free(&files->texts);
}

struct binary *file_binary(struct file *file, struct builds *builds)
{
	if (!file->build)
		file->build = builds_get(builds, file->identity, file->path);
	if (!file->build->binary && !file->trouble &&
	    !builds_find(builds, file->build, file->identity, file->path.ptr))
		file->trouble = errno;
	return file->trouble && !file->identity.len ? NULL : builds_use(builds, file->build);
}
