#include "files.h"

#include <errno.h>

void files_init(struct files *files)
{
	*files = (struct files){ DICT_OF(struct file), DICT_OF(struct file_names) };
}

static enum file_kind kind_of(struct str path)
{
	if (!path.len || str_starts(path, "//anon") || str_starts(path, "[anon") ||
	    str_is(path, "[heap]") || str_starts(path, "[stack"))
		return FILE_ANONYMOUS;
	return str_starts(path, "[") ? FILE_SPECIAL : FILE_ORDINARY;
}

static struct str dso_of(const struct file *file)
{
	if (file->kind == FILE_ANONYMOUS)
		return STR("[jit]");
	if (!file->path.len || str_starts(file->path, "//anon"))
		return STR("[anon]");
	return str_starts(file->path, "[") ? file->path : str_basename(file->path);
}

struct file_names *files_names(struct files *files, struct str identity)
{
	return dict_put(&files->names, identity, NULL);
}

struct file *files_get(struct files *files, struct str identity, struct str path, bool is_data)
{
	SCOPED(buf_free) struct buf key = { 0 };
	bool added, was_deleted = str_ends(path, " (deleted)");
	struct str bare = { path.ptr, path.len - (was_deleted ? strlen(" (deleted)") : 0) };

	buf_add(&key, identity);
	buf_add_char(&key, is_data ? '\t' : '\n');
	buf_add(&key, path);
	struct file *file = dict_put(&files->by_mapping, buf_str(&key), &added);

	if (!added)
		return file;
	file->kind = is_data ? FILE_DATA : kind_of(bare);
	file->identity = arena_copy(&files->texts, identity);
	file->path = arena_copy(&files->texts, bare);
	file->dso = dso_of(file);
	file->names = files_names(files, identity);
	/* Whatever is at that path now is another file, and there is no identity to say otherwise.
	 */
	if (was_deleted && !identity.len)
		file->trouble = ENOENT;
	return file;
}

void files_clear_memos(struct files *files)
{
	dict_each(struct file, file, &files->by_mapping)
		if (file->memo)
			memo_clear(file->memo);
}

void files_clear(struct files *files)
{
	files_clear_memos(files);
	dict_each(struct file_names, names, &files->names) {
		given_free(&names->given);
		ranges_free(&names->missed);
	}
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
