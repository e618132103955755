#include "pmu-annotate/sources.h"

#include "base/file.h"

/* Debug info may name any file at all. */
enum { SOURCE_SIZE_LIMIT = 256 << 20 };

static char *path_here(struct str path, const struct options *options)
{
	if (!options->prefix)
		return str_dup(path);
	str_skip(&path, "/");
	struct str folder;

	for (uint64_t i = 0; i < options->prefix_strip && str_basename(path).len < path.len; i++)
		str_split(&path, '/', &folder);
	return xasprintf("%s/%.*s", options->prefix, STR_ARG(path));
}

struct source_file *sources_get(struct dict *sources, struct str recorded_path,
				const struct options *options)
{
	bool added;
	struct source_file *file = dict_put(sources, recorded_path, &added);

	if (!added)
		return file;
	file->path = path_here(recorded_path, options);
	AUTO_CLOSE int fd = elffile_open(AT_FDCWD, file->path);
	struct file_state state = elffile_state(fd);

	file->modified_ns = state.modified_ns;
	file->is_found =
		state.size && state.size <= SOURCE_SIZE_LIMIT && file_read_rest(fd, &file->text);
	struct str rest = buf_str(&file->text);

	str_skip(&rest, "\xef\xbb\xbf");
	for (struct str line; str_split(&rest, '\n', &line);) {
		line.len -= str_ends(line, "\r");
		array_push(&file->lines, line);
	}
	return file;
}
