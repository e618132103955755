#include "files.h"

#include <errno.h>

void files_init(struct files *files)
{
	*files = (struct files){ DICT_OF(struct file *), DICT_OF(struct file_names *) };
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
	struct file_names **names = dict_put(&files->names, identity, NULL);

	if (!*names)
		*names = xcalloc(1, sizeof **names);
	return *names;
}

static struct file *new_file(struct str identity, struct str path, bool is_data)
{
	bool was_deleted = str_ends(path, " (deleted)");
	struct file *file = xcalloc(1, sizeof *file + path.len + identity.len + 2);

	path.len -= was_deleted ? strlen(" (deleted)") : 0;
	file->path = (struct str){ file->texts, path.len };
	file->identity = (struct str){ file->texts + path.len + 1, identity.len };
	if (path.len)
		memcpy(file->texts, path.ptr, path.len);
	if (identity.len)
		memcpy(file->texts + path.len + 1, identity.ptr, identity.len);
	file->kind = is_data ? FILE_DATA : kind_of(path);
	file->dso = dso_of(file);
	/* Whatever is at that path now is another file, and no identity says otherwise. */
	if (was_deleted && !identity.len)
		file->trouble = ENOENT;
	return file;
}

struct file *files_get(struct files *files, struct str identity, struct str path, bool is_data)
{
	SCOPED(buf_free) struct buf key = { 0 };

	buf_add(&key, identity);
	buf_add_char(&key, is_data ? '\t' : '\n');
	buf_add(&key, path);
	struct file **file = dict_put(&files->by_mapping, buf_str(&key), NULL);

	if (!*file) {
		*file = new_file(identity, path, is_data);
		(*file)->names = files_names(files, identity);
	}
	return *file;
}

void files_forget_names(struct files *files, struct str identity, uint64_t line_number)
{
	struct file_names **names = dict_find(&files->names, identity);

	if (names && (*names)->last_line < line_number)
		given_free(&(*names)->given);
}

static void free_file(struct file *file)
{
	if (file->memo)
		memo_clear(file->memo);
	free(file->memo);
	free(file);
}

static void free_names(struct file_names *names)
{
	given_free(&names->given);
	ranges_free(&names->missed);
	free(names);
}

static bool keeps_file(void *slot)
{
	struct file *file = *(struct file **)slot;

	if (!file->in_use) {
		free_file(file);
		return false;
	}
	file->in_use = false;
	file->names->in_use = true;
	if (file->build)
		file->build->in_use = true;
	return true;
}

/* The source does not repeat a name that it has not withdrawn. */
static bool keeps_names(void *slot)
{
	struct file_names *names = *(struct file_names **)slot;

	if (!names->in_use && !names->given.ranges.count) {
		free_names(names);
		return false;
	}
	names->in_use = false;
	return true;
}

void files_sweep(struct files *files)
{
	dict_sift(&files->by_mapping, keeps_file);
	dict_sift(&files->names, keeps_names);
}

void files_clear_memos(struct files *files)
{
	dict_each(struct file *, file, &files->by_mapping)
		if ((*file)->memo)
			memo_clear((*file)->memo);
}

void files_clear(struct files *files)
{
	dict_each(struct file *, file, &files->by_mapping)
		free_file(*file);
	dict_each(struct file_names *, names, &files->names)
		free_names(*names);
	dict_free(&files->names);
	dict_free(&files->by_mapping);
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
