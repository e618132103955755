/* A transcript's processes: their forks, execs, mappings and exits. */
#include "record/jit.h"
#include "record/scribe.h"
#include "stream/meta.h"

static void write_process_line(struct buf *out, const char *name, int32_t pid, int32_t parent_pid)
{
	meta_begin(out, name);
	meta_add_i64(out, "pid", pid);
	if (parent_pid)
		meta_add_i64(out, "parent", parent_pid);
	meta_end(out);
}

static void explain_mapless_jit(struct transcript *transcript, const struct process *process)
{
	const char *advice = NULL;

	for (size_t i = 0; i < process->maps.count && !advice; i++) {
		const struct mapped_file *file = ranges_at(&process->maps, i)->owner;

		if (file)
			advice = jit_advice_for(str_of(file->path));
	}
	if (transcript->jit_advice && (!advice || advice == transcript->jit_advice))
		return;
	transcript->jit_advice = advice ?: "have the runtime write /tmp/perf-PID.map or a jitdump";
	AUTO_FREE char *cause = xasprintf("JIT code with no map; %s", transcript->jit_advice);

	transcript_write_nameless(transcript->out, "[jit]", cause);
}

void scribe_end_jit(struct transcript *transcript, struct process *process)
{
	enum jit_lack lack = process->jit ? jit_close(process->jit) : JIT_LACKS_NOTHING;

	if (lack == JIT_NO_MAP)
		explain_mapless_jit(transcript, process);
	else if (lack == JIT_STRANGERS_MAP)
		transcript_write_nameless(transcript->out, "[jit]",
					  "its map belongs to another user; if you trust it, give "
					  "--force to pmu-sample or pmu-import");
	process->jit = NULL;
}

void scribe_end_process(struct process *process, void *context)
{
	struct transcript *transcript = context;

	scribe_end_jit(transcript, process);
	write_process_line(transcript->out, "exit", process->pid, 0);
}

struct jit *scribe_jit_of(struct transcript *transcript, struct process *process, uint64_t time_ns)
{
	transcript->has_met_jit = true;
	if (!process->jit)
		process->jit = jit_open(process->pid, time_ns, &transcript->setup, transcript->out);
	return process->jit;
}

bool transcript_has_met_jit(const struct transcript *transcript)
{
	return transcript->has_met_jit;
}

void transcript_hides_maps(struct transcript *transcript, int32_t pid)
{
	processes_thread(&transcript->processes, pid, pid)->process->hides_maps = true;
}

bool transcript_has_exited(const struct transcript *transcript, int32_t tid)
{
	const struct thread *thread = idmap_get(&transcript->processes.by_tid, (uint32_t)tid);

	return thread && thread->exited;
}

static void write_mmap(struct buf *out, const struct record *record, const struct mapped_file *file,
		       struct str path)
{
	meta_begin(out, "mmap");
	meta_add_i64(out, "pid", record->pid);
	meta_add_hex(out, "start", record->mmap.start);
	meta_add_hex(out, "size", record->mmap.size);
	meta_add_hex(out, "offset", str_starts(path, "//") ? 0 : record->mmap.offset);
	if (!record->mmap.executable)
		meta_add_u64(out, "data", 1);
	if (file)
		meta_add_text(out, file->has_build_id ? "build_id" : "stamp",
			      str_of(file->identity));
	meta_add_text(out, "path", path);
	meta_end(out);
}

static void take_mmap(struct transcript *transcript, const struct record *record)
{
	const struct record_mmap *map = &record->mmap;
	struct process *process =
		processes_find(&transcript->processes, record->pid)
			?: processes_thread(&transcript->processes, record->pid, record->tid)
				   ->process;
	struct str name = map->path;

	if (str_ends(name, " (deleted)"))
		name.len -= strlen(" (deleted)");
	AUTO_FREE char *path = str_dup(name);

	if (!map->executable) {
		ranges_remove(&process->maps, map->start, map->start + map->size);
		write_mmap(transcript->out, record, NULL, name.len ? name : STR("//anon"));
		return;
	}
	if (jit_is_dump(name)) {
		jit_use_dump(scribe_jit_of(transcript, process, record->time_ns), path);
		return;
	}
	struct mapped_file *file = files_map(&transcript->files, record, path);

	write_mmap(transcript->out, record, file, file ? name : STR("//anon"));
	ranges_insert(&process->maps,
		      (struct range){ map->start, map->start + map->size, map->offset, file });
	/* Now, while the process can still be asked where it keeps its map. */
	if (!file)
		scribe_jit_of(transcript, process, record->time_ns);
}

static void take_comm(struct transcript *transcript, const struct record *record)
{
	struct thread *thread = processes_thread(&transcript->processes, record->pid, record->tid);

	processes_rename(thread, record->comm);
	if (!(record->misc & PERF_RECORD_MISC_COMM_EXEC))
		return;
	scribe_end_jit(transcript, thread->process);
	processes_exec(&transcript->processes, thread, record->time_ns);
	write_process_line(transcript->out, "exec", record->pid, 0);
}

static void take_fork(struct transcript *transcript, const struct record *record)
{
	struct thread *thread = processes_fork(&transcript->processes, record->pid, record->tid,
					       record->parent.pid, record->parent.tid);

	if (record->tid != record->pid)
		return;
	/* perf marks the forks that it makes up for old processes, whose own mappings follow. */
	bool inherits =
		!(record->misc & PERF_RECORD_MISC_FORK_EXEC) && record->parent.pid != record->pid;
	const struct process *parent =
		inherits ? processes_find(&transcript->processes, record->parent.pid) : NULL;

	if (parent)
		thread->process->maps = ranges_copy(&parent->maps);
	write_process_line(transcript->out, "fork", record->pid, parent ? parent->pid : 0);
}

static void take_namespaces(struct transcript *transcript, const struct record *record)
{
	struct thread *thread = processes_thread(&transcript->processes, record->pid, record->tid);

	thread->cgroup_namespace.device = record->cgroup_namespace.device;
	thread->cgroup_namespace.inode = record->cgroup_namespace.inode;
}

void transcript_sideband(struct transcript *transcript, const struct record *record)
{
	switch (record->type) {
	case PERF_RECORD_MMAP:
		if (record->mmap.executable || transcript->setup.columns & TRANSCRIPT_ADDR)
			take_mmap(transcript, record);
		break;
	case PERF_RECORD_COMM:
		take_comm(transcript, record);
		break;
	case PERF_RECORD_FORK:
		take_fork(transcript, record);
		break;
	case PERF_RECORD_EXIT:
		processes_exit(&transcript->processes, record->tid, record->time_ns);
		processes_bury(&transcript->processes, record->time_ns);
		break;
	case PERF_RECORD_KSYMBOL:
		kernel_names_add(&transcript->kernel, record);
		break;
	case PERF_RECORD_CGROUP:
		cgroups_add(&transcript->cgroups, record->cgroup.id, record->cgroup.path);
		break;
	case PERF_RECORD_NAMESPACES:
		take_namespaces(transcript, record);
		break;
	default:
		break;
	}
}
