#include "proc/cgroup.h"

#include <errno.h>
#include <fcntl.h>

#include "base/file.h"

static bool has_option(struct str options, struct str wanted)
{
	for (struct str option; str_split(&options, ',', &option);)
		if (str_equal(option, wanted))
			return true;
	return false;
}

bool cgroup_find_mount(struct str mounts, struct buf *out)
{
	struct str found = { 0 };

	for (struct str line; str_split(&mounts, '\n', &line);) {
		str_word(&line);
		struct str folder = str_word(&line), type = str_word(&line),
			   options = str_word(&line);

		/* A controller that is mounted as version 1 is absent from version 2. */
		if (str_is(type, "cgroup") && has_option(options, STR("perf_event"))) {
			found = folder;
			break;
		}
		if (str_is(type, "cgroup2") && !found.len)
			found = folder;
	}
	out->len = 0;
	buf_add(out, found);
	return found.len;
}

int cgroup_open(const char *name, struct err *err)
{
	SCOPED(buf_free) struct buf mounts = { 0 };
	SCOPED(buf_free) struct buf root = { 0 };
	struct str below = str_of(name);

	if (!file_read(&mounts, "/proc/mounts") || !cgroup_find_mount(buf_str(&mounts), &root)) {
		err_fill(err, ENOENT, "cannot find cgroup %s: no cgroup file system is mounted",
			 name);
		return -1;
	}
	str_skip(&below, buf_text(&root));
	str_skip(&below, "/");
	AUTO_FREE char *path = xasprintf("%s/%.*s", buf_text(&root), STR_ARG(below));
	int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		err_fill_errno(err, "cannot open cgroup %s at %s", name, path);
	return fd;
}
