#include "base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/num.h"

bool outfile_open(struct outfile *file, const char *path, bool append, struct err *err)
{
	int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY | (append ? O_APPEND : 0);
	int fd = open(path, flags | O_EXCL, 0600);
	bool created = fd >= 0;

	/* O_CREAT stays, because the kernel's guard against files planted in /tmp goes by it. */
	if (fd < 0 && errno == EEXIST)
		fd = open(path, flags, 0600);
	if (fd < 0)
		return fail_errno(err, "cannot write %s", path);
	*file = (struct outfile){ path, fd, append, created };
	return true;
}

static bool give_to_sudo_caller(int fd)
{
	uint64_t uid, gid;

	if (geteuid() != 0 || !num_parse_u64(str_of(getenv("SUDO_UID")), &uid) ||
	    !num_parse_u64(str_of(getenv("SUDO_GID")), &gid))
		return true;
	return fchown(fd, (uid_t)uid, (gid_t)gid) == 0;
}

bool outfile_begin(struct outfile *file, struct err *err)
{
	struct stat status;

	if (fstat(file->fd, &status) < 0)
		return fail_errno(err, "cannot write %s", file->path);
	if (!S_ISREG(status.st_mode) || (file->append && !file->created))
		return true;
	if (fchmod(file->fd, 0600) < 0 || !give_to_sudo_caller(file->fd))
		return fail_errno(err, "cannot make %s private", file->path);
	if (ftruncate(file->fd, 0) < 0)
		return fail_errno(err, "cannot empty %s", file->path);
	file->created = false;
	return true;
}

void outfile_abandon(struct outfile *file)
{
	if (file->created)
		unlink(file->path);
	file->created = false;
}
