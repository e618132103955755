#include "record/reach.h"

#include <inttypes.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "binary/elffile.h"

enum { ANCESTORS_ASKED = 8 };

int reach_root(pid_t pid)
{
	AUTO_FREE char *path = xasprintf("/proc/%d/root", pid);

	return open(path, O_PATH | O_CLOEXEC);
}

/* Overlayfs and btrfs show stat another device than they show a mapping, so the device is compared
 * only where the path was not looked up through the process or its kin. */
static bool is_the_file(int fd, const struct reach_clues *clues, bool through_process)
{
	struct stat status;

	if (clues->identity.len)
		return elffile_matches(fd, clues->identity);
	if (fstat(fd, &status) < 0 || status.st_ino != clues->inode ||
	    (!through_process && status.st_dev != clues->device))
		return false;
	int64_t changed_ns =
		status.st_ctim.tv_sec * (int64_t)NS_PER_SECOND + status.st_ctim.tv_nsec;

	/* A file written since then may have got the old one's inode. Unlinking is no such change.
	 */
	return !clues->mapped_utc_ns || changed_ns <= clues->mapped_utc_ns || !status.st_nlink;
}

static int open_checked(int root, const char *path, const struct reach_clues *clues,
			bool through_process)
{
	int fd = elffile_open(root, path);

	if (fd >= 0 && !is_the_file(fd, clues, through_process))
		file_close(&fd);
	return fd;
}

int reach_own_file(const struct reach_clues *clues)
{
	return open_checked(AT_FDCWD, clues->path, clues, false);
}

static int open_under_root(pid_t pid, const struct reach_clues *clues)
{
	AUTO_CLOSE int root = reach_root(pid);

	return root < 0 ? -1 : open_checked(root, clues->path, clues, true);
}

/* These links lead to a file even after it is deleted; map_files needs privilege. */
static int open_by_link(const struct reach_clues *clues)
{
	AUTO_FREE char *mapping = xasprintf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, clues->pid,
					    clues->start, clues->end);
	AUTO_FREE char *program = xasprintf("/proc/%d/exe", clues->pid);
	int fd = open_checked(AT_FDCWD, mapping, clues, true);

	return fd >= 0 ? fd : open_checked(AT_FDCWD, program, clues, true);
}

int reach_file(const struct reach_clues *clues, const struct processes *processes)
{
	int fd = clues->pid ? open_under_root(clues->pid, clues) : -1;

	if (fd < 0 && clues->pid)
		fd = open_by_link(clues);
	if (fd < 0)
		fd = reach_own_file(clues);
	/* A short process is gone by now, but whatever started it is likely to see the same files.
	 */
	const struct process *process = clues->pid ? processes_find(processes, clues->pid) : NULL;

	for (int asked = 0; fd < 0 && process && process->parent_pid && asked < ANCESTORS_ASKED;
	     asked++) {
		fd = open_under_root(process->parent_pid, clues);
		process = processes_find(processes, process->parent_pid);
	}
	return fd;
}

static bool others_may(const char *path, mode_t permission)
{
	struct stat status;

	return stat(path, &status) == 0 && status.st_mode & permission;
}

bool reach_is_public(const char *path)
{
	AUTO_FREE char *folder = xstrdup(path);

	for (char *slash; (slash = strrchr(folder, '/')) && slash > folder;) {
		*slash = '\0';
		if (!others_may(folder, S_IXOTH))
			return false;
	}
	return others_may(path, S_IROTH);
}

int reach_vdso(void)
{
	const ElfW(Ehdr) *image = (const void *)getauxval(AT_SYSINFO_EHDR);
	int fd = image ? memfd_create("vdso", MFD_CLOEXEC) : -1;

	/* The section headers come last in the image. */
	if (fd >= 0 &&
	    !file_write_all(fd, (struct str){ (const char *)image,
					      image->e_shoff + (size_t)image->e_shnum *
								       image->e_shentsize }))
		file_close(&fd);
	return fd;
}
