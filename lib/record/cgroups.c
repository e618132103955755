#include "record/cgroups.h"

#include <fts.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "proc/cgroup.h"
#include "stream/format.h"

void cgroups_add(struct cgroups *cgroups, uint64_t id, struct str path)
{
	free(idmap_put(&cgroups->paths, id, str_dup(path)));
}

/* A cgroup's id is its folder's inode number. */
static void read_hierarchy(struct cgroups *cgroups)
{
	SCOPED(buf_free) struct buf mounts = { 0 };
	SCOPED(buf_free) struct buf root = { 0 };

	if (!file_read(&mounts, "/proc/mounts") || !cgroup_find_mount(buf_str(&mounts), &root))
		return;
	FTS *walk = fts_open((char *[]){ buf_text(&root), NULL },
			     FTS_PHYSICAL | FTS_XDEV | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	struct stat status;

	for (FTSENT *entry; walk && (entry = fts_read(walk));)
		if (entry->fts_info == FTS_D && stat(entry->fts_path, &status) == 0)
			cgroups_add(cgroups, status.st_ino,
				    str_of(entry->fts_level ? entry->fts_path + root.len : "/"));
	if (walk)
		fts_close(walk);
}

struct str cgroups_path(struct cgroups *cgroups, uint64_t id, bool may_look)
{
	if (may_look && !idmap_get(&cgroups->paths, id))
		read_hierarchy(cgroups);
	if (!idmap_get(&cgroups->paths, id))
		cgroups_add(cgroups, id, STR(STREAM_UNKNOWN));
	return str_of(idmap_get(&cgroups->paths, id));
}

void cgroups_free(struct cgroups *cgroups)
{
	idmap_each(slot, &cgroups->paths)
		free(slot->value);
	idmap_free(&cgroups->paths);
}
