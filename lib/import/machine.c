#include "import/machine.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "base/clock.h"
#include "base/file.h"
#include "binary/elffile.h"
#include "stream/format.h"

/* perf's clock counts from the boot as CLOCK_MONOTONIC does, but is neither set nor steered. */
#define CLOCK_SLACK_NS (2 * NS_PER_SECOND)
enum { CLOCK_DRIFT_DIVISOR = 1000 };
/* How long perf may take from its last sample to its last write. */
#define WINDING_UP_NS (10 * NS_PER_SECOND)

/* A file's time is that of the kernel's last tick, so it was written up to this much later. */
#define LONGEST_TICK_NS (10 * NS_PER_MS)

static bool stat_mapped(const struct record_mmap *map, struct stat *status)
{
	AUTO_FREE char *path = str_dup(map->path);

	return *path == '/' && stat(path, status) == 0;
}

void machine_preview(struct machine *machine, const struct record_mmap *map)
{
	struct stat status;

	if (!machine->maps_our_files && !machine->recording->origin.host.len)
		machine->maps_our_files = stat_mapped(map, &status) &&
					  status.st_ino == map->inode &&
					  status.st_dev == map->device;
}

void machine_settle(struct machine *machine, struct transcript_setup *setup)
{
	const struct origin *origin = &machine->recording->origin;
	struct utsname ours = { 0 };

	uname(&ours);
	/* A perf that was killed has not said where it ran. */
	machine->is_ours = origin->host.len ? str_is(origin->host, ours.nodename) &&
						      str_is(origin->kernel, ours.release) &&
						      str_is(origin->arch, ours.machine)
					    : machine->maps_our_files;
	machine->kernel.out = machine->out;
	machine->kernel.folder = machine->folder;
	machine->kernel.ran_here = machine->is_ours;
	setup->source = machine->is_ours ? TRANSCRIPT_RECORDED_HERE : TRANSCRIPT_FOREIGN;
	setup->load_kallsyms = oldkernel_load_symbols;
	setup->context = &machine->kernel;
}

/* The latest that a record can have been made, by the recording's clock or else its file's age. */
static uint64_t latest_by_file(const struct machine *machine, uint64_t time_ns)
{
	const struct origin *origin = &machine->recording->origin;
	uint64_t last_ns = machine->recording->last_sample_ns;

	if (time_ns && origin->utc_ns)
		return origin->utc_ns - origin->time_ns + time_ns;
	if (!machine->written_utc_ns)
		return UINT64_MAX;
	/* What perf found running at its start has no time. */
	time_ns = time_ns ?: machine->recording->first_sample_ns;
	return machine->written_utc_ns + LONGEST_TICK_NS -
	       (time_ns < last_ns ? last_ns - time_ns : 0);
}

/* The same, since it was made in this boot or in an earlier one. */
static uint64_t latest_by_boot(uint64_t time_ns)
{
	if (!time_ns)
		return UINT64_MAX;
	return clock_read_ns(CLOCK_REALTIME) - clock_now_ns() + time_ns + CLOCK_SLACK_NS +
	       time_ns / CLOCK_DRIFT_DIVISOR;
}

/* Whether another file has taken the place of the mapped one, be it with the same inode. */
static bool is_successor(const struct record_mmap *map, const struct stat *status)
{
	if (!map->inode || status->st_dev != map->device)
		return false;
	AUTO_FREE char *path = str_dup(map->path);
	AUTO_CLOSE int fd = elffile_open(AT_FDCWD, path);
	long generation = 0;

	return status->st_ino != map->inode ||
	       (map->generation && ioctl(fd, FS_IOC_GETVERSION, &generation) == 0 &&
		(uint32_t)generation != map->generation);
}

/* Withdraws the clues that would lead to a file which has been written since it was mapped. */
static void doubt_newer_file(const struct machine *machine, struct record *record)
{
	struct record_mmap *map = &record->mmap;
	struct stat status;

	if (!stat_mapped(map, &status))
		return;
	/* perf links files into its cache, which counts as a change of their status. */
	struct timespec changed = status.st_nlink > 1 ? status.st_mtim : status.st_ctim;
	uint64_t changed_ns = changed.tv_sec * NS_PER_SECOND + changed.tv_nsec;
	uint64_t mapped_ns = latest_by_file(machine, record->time_ns);
	bool is_newer = changed_ns > mapped_ns ||
			(changed_ns + WINDING_UP_NS > mapped_ns && is_successor(map, &status));

	if (is_newer || changed_ns > latest_by_boot(record->time_ns))
		map->inode = 0;
	/* perf reads build ids as it ends, from whatever is at the path by then. */
	if (is_newer && changed_ns <= machine->written_utc_ns + LONGEST_TICK_NS)
		map->build_id.len = 0;
}

static struct str listed_build_id(const struct machine *machine, const struct record_mmap *map)
{
	struct str path = map->path, arch = machine->recording->origin.arch;

	if (str_starts(path, STREAM_KERNEL_DSO))
		path = STR(STREAM_KERNEL_DSO);
	if (str_is(path, "[vdso]") && map->start <= UINT32_MAX && str_ends(arch, "64"))
		path = STR("[vdso32]");
	return recording_build_id(machine->recording, path);
}

bool machine_take_mapping(struct machine *machine, struct record *record)
{
	struct record_mmap *map = &record->mmap;
	bool told_by_kernel = map->build_id.len;

	if (!told_by_kernel)
		map->build_id = listed_build_id(machine, map);
	if ((record->misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL) {
		oldkernel_map(&machine->kernel, map);
		return false;
	}
	if (machine->is_ours && map->executable && !told_by_kernel)
		doubt_newer_file(machine, record);
	return true;
}

void machine_free(struct machine *machine)
{
	oldkernel_free(&machine->kernel);
}
