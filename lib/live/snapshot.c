#include "live/snapshot.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/num.h"
#include "proc/tasks.h"

void snapshot_name(struct transcript *transcript, pid_t pid, pid_t tid, struct str comm)
{
	transcript_sideband(
		transcript,
		&(struct record){ .type = PERF_RECORD_COMM, .pid = pid, .tid = tid, .comm = comm });
}

static bool parse_hex_pair(struct str text, char separator, uint64_t *first, uint64_t *second)
{
	struct str part = { 0 };

	str_split(&text, separator, &part);
	return num_parse_hex(part, first) && num_parse_hex(text, second);
}

/* The one byte that the kernel escapes in a path. */
static void restore_newlines(struct str text, struct buf *path)
{
	path->len = 0;
	while (text.len) {
		if (str_skip(&text, "\\012")) {
			buf_add_char(path, '\n');
		} else {
			buf_add_char(path, *text.ptr++);
			text.len--;
		}
	}
}

/* False for a line that is not of executable memory. */
static bool parse_mapping(struct str line, struct record_mmap *map, struct buf *path)
{
	struct str range = str_word(&line), permissions = str_word(&line);
	uint64_t end, major, minor;

	if (permissions.len < 3 || permissions.ptr[2] != 'x' ||
	    !parse_hex_pair(range, '-', &map->start, &end) ||
	    !num_parse_hex(str_word(&line), &map->offset) ||
	    !parse_hex_pair(str_word(&line), ':', &major, &minor) ||
	    !num_parse_u64(str_word(&line), &map->inode))
		return false;
	while (str_skip(&line, " "))
		continue;
	restore_newlines(line, path);
	map->size = end - map->start;
	map->device = makedev((unsigned)major, (unsigned)minor);
	map->path = line.len ? buf_str(path) : STR("//anon");
	map->executable = true;
	return true;
}

static void transcribe_mappings(struct transcript *transcript, pid_t pid, pid_t tid,
				struct str maps)
{
	SCOPED(buf_free) struct buf path = { 0 };
	struct record record = {
		.type = PERF_RECORD_MMAP, .pid = pid, .tid = tid, .time_ns = clock_now_ns()
	};

	for (struct str line; str_split(&maps, '\n', &line);)
		if (parse_mapping(line, &record.mmap, &path))
			transcript_sideband(transcript, &record);
}

bool snapshot_process(struct transcript *transcript, pid_t pid)
{
	SCOPED(tasks_free) struct tasks threads = { 0 };
	SCOPED(buf_free) struct buf text = { 0 };

	/* A thread that has ended, even the first, shows no mappings; so may all that we listed. */
	for (int attempt = 0; attempt < 100; attempt++) {
		size_t vanished = 0;

		threads.count = 0;
		tasks_list_threads(&threads, pid);
		array_each(tid, &threads)
			if (tasks_read_comm(*tid, &text))
				snapshot_name(transcript, pid, *tid, buf_str(&text));
		array_each(tid, &threads) {
			bool read = file_read(&text, "/proc/%d/maps", *tid);

			if (!read && errno == EACCES)
				return false;
			if (read && text.len) {
				transcribe_mappings(transcript, pid, *tid, buf_str(&text));
				return true;
			}
			vanished += *tid != pid;
		}
		if (!vanished)
			break;
	}
	return true;
}

static bool in_first_pid_namespace(void)
{
	const ino_t first = 0xeffffffc; /* the kernel's PROC_PID_INIT_INO */
	struct stat status;

	return stat("/proc/self/ns/pid", &status) < 0 || status.st_ino == first;
}

size_t snapshot_all(struct transcript *transcript)
{
	SCOPED(tasks_free) struct tasks processes = { 0 };
	size_t hidden = 0;

	/* Inside a container, every task outside it has the idle task's id. */
	if (!in_first_pid_namespace())
		snapshot_name(transcript, 0, 0, STR("[idle or outside]"));
	tasks_list_processes(&processes);
	array_each(pid, &processes)
		hidden += !snapshot_process(transcript, *pid);
	return hidden;
}
