#include "live/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/num.h"
#include "base/thread.h"

/* Processes are read so many at a time, which bounds the text that is held. */
enum { BATCH = 256, LISTINGS = 100 };

struct seen_thread {
	pid_t tid;
	char *comm;
	struct stat cgroup_namespace; /* zeroed if not read */
};

/* What /proc said of one process. */
struct seen_process {
	pid_t pid;
	ARRAY(struct seen_thread) threads;
	struct buf maps;
	uint64_t time_ns;
	enum { MAPS_WHOLE, MAPS_HIDDEN, MAPS_TIMED_OUT } state;
};

struct batch {
	const struct snapshot_setup *setup;
	struct seen_process processes[BATCH];
	size_t count;
	atomic_size_t next;
};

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

static bool parse_mapping(struct str line, struct record_mmap *map, struct buf *path)
{
	struct str range = str_word(&line), permissions = str_word(&line);
	uint64_t end, major, minor;

	if (permissions.len < 3 || !parse_hex_pair(range, '-', &map->start, &end) ||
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
	map->executable = permissions.ptr[2] == 'x';
	return true;
}

static void transcribe_thread(struct transcript *transcript, pid_t pid,
			      const struct seen_thread *thread)
{
	struct record namespaces = { .type = PERF_RECORD_NAMESPACES,
				     .pid = pid,
				     .tid = thread->tid };

	snapshot_name(transcript, pid, thread->tid, str_of(thread->comm));
	namespaces.cgroup_namespace.device = thread->cgroup_namespace.st_dev;
	namespaces.cgroup_namespace.inode = thread->cgroup_namespace.st_ino;
	transcript_sideband(transcript, &namespaces);
}

static void transcribe_process(struct transcript *transcript, const struct seen_process *process)
{
	SCOPED(buf_free) struct buf path = { 0 };
	struct record record = { .type = PERF_RECORD_MMAP,
				 .pid = process->pid,
				 .tid = process->pid,
				 .time_ns = process->time_ns };

	array_each(thread, &process->threads)
		transcribe_thread(transcript, process->pid, thread);
	if (process->state == MAPS_HIDDEN)
		transcript_hides_maps(transcript, process->pid);
	/* What follows the last newline is a line that the time-out cut. */
	for (struct str rest = buf_str(&process->maps), line;
	     str_split(&rest, '\n', &line) && rest.ptr;)
		if (parse_mapping(line, &record.mmap, &path))
			transcript_sideband(transcript, &record);
}

static void read_thread(struct seen_process *process, pid_t tid, const struct snapshot_setup *setup)
{
	SCOPED(buf_free) struct buf comm = { 0 };
	struct seen_thread thread = { tid };

	if (!tasks_read_comm(tid, &comm))
		return;
	thread.comm = str_dup(buf_str(&comm));
	if (setup->namespaces) {
		AUTO_FREE char *path = xasprintf("/proc/%d/ns/cgroup", tid);

		stat(path, &thread.cgroup_namespace);
	}
	array_push(&process->threads, thread);
}

/* False if this thread shows none, as one that has ended does. */
static bool read_maps(struct seen_process *process, pid_t tid, const struct snapshot_setup *setup)
{
	enum { READ_SIZE = 4096 }; /* all that the kernel gives at once */
	AUTO_FREE char *path = xasprintf("/proc/%d/maps", tid);
	AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
	uint64_t start_ns = clock_now_ns();
	ssize_t got = 0;

	process->maps.len = 0;
	if (fd < 0 && errno == EACCES)
		process->state = MAPS_HIDDEN;
	while (fd >= 0 && !process->state &&
	       (got = file_read_some(fd, buf_reserve(&process->maps, READ_SIZE), READ_SIZE)) > 0) {
		process->maps.len += (size_t)got;
		if (setup->timeout_ns && clock_now_ns() - start_ns > setup->timeout_ns)
			process->state = MAPS_TIMED_OUT;
	}
	process->time_ns = clock_now_ns();
	return process->state || (process->maps.len && got == 0);
}

static void read_process(struct seen_process *process, const struct snapshot_setup *setup)
{
	/* Every thread that we list may have ended, and been replaced, by the time we ask it. */
	for (int listing = 0; listing < LISTINGS; listing++) {
		SCOPED(tasks_free) struct tasks threads = { 0 };

		tasks_list_threads(&threads, process->pid);
		array_each(tid, &threads)
			read_thread(process, *tid, setup);
		array_each(tid, &threads)
			if (read_maps(process, *tid, setup))
				return;
		if (threads.count <= 1)
			return;
	}
}

static void *read_processes(void *argument)
{
	struct batch *batch = argument;

	for (size_t i; (i = batch->next++) < batch->count;)
		read_process(&batch->processes[i], batch->setup);
	return NULL;
}

static void read_batch(struct batch *batch)
{
	pthread_t helpers[BATCH];
	size_t started = 0;
	struct err err;

	/* A thread that cannot be started only makes this slower. */
	while (started + 1 < MIN(batch->setup->threads, batch->count) &&
	       thread_start(&helpers[started], read_processes, batch, &err))
		started++;
	read_processes(batch);
	while (started)
		pthread_join(helpers[--started], NULL);
}

size_t snapshot_processes(struct transcript *transcript, const struct tasks *pids,
			  const struct snapshot_setup *setup)
{
	size_t timed_out = 0;

	for (size_t first = 0; first < pids->count; first += BATCH) {
		struct batch batch = { setup, .count = MIN(pids->count - first, BATCH) };

		for (size_t i = 0; i < batch.count; i++)
			batch.processes[i].pid = pids->items[first + i];
		read_batch(&batch);
		for (struct seen_process *process = batch.processes;
		     process < batch.processes + batch.count; process++) {
			transcribe_process(transcript, process);
			timed_out += process->state == MAPS_TIMED_OUT;
			array_each(thread, &process->threads)
				free(thread->comm);
			array_free(&process->threads);
			buf_free(&process->maps);
		}
	}
	return timed_out;
}

void snapshot_idle(struct transcript *transcript)
{
	const ino_t first_pid_namespace = 0xeffffffc; /* the kernel's PROC_PID_INIT_INO */
	struct stat status;

	/* Inside a container, every task outside it has that id too. */
	if (stat("/proc/self/ns/pid", &status) == 0 && status.st_ino != first_pid_namespace)
		snapshot_name(transcript, 0, 0, STR("[idle or outside]"));
}
