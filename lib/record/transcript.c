#include "record/transcript.h"

#include <sys/param.h>

#include "base/clock.h"
#include "record/callstack.h"
#include "record/files.h"
#include "record/jit.h"
#include "record/kernel.h"
#include "stream/columns.h"
#include "stream/meta.h"

#define FILE_CHECK_NS (25 * NS_PER_MS)

struct transcript {
	struct transcript_setup setup;
	struct buf *out;
	struct processes processes;
	struct files files;
	struct kernel_names kernel;
	const char *jit_advice; /* the last that was written */
	uint64_t last_time_ns, batch, files_checked_ns;
	struct process *sampled;
	struct callstack stack;
};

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

	meta_begin(transcript->out, "nameless");
	meta_add_text(transcript->out, "dso", STR("[jit]"));
	meta_add_text(transcript->out, "cause", str_of(cause));
	meta_end(transcript->out);
}

static void end_jit(struct transcript *transcript, struct process *process)
{
	if (process->jit && jit_close(process->jit))
		explain_mapless_jit(transcript, process);
	process->jit = NULL;
}

static void end_process(struct process *process, void *context)
{
	struct transcript *transcript = context;

	end_jit(transcript, process);
	write_process_line(transcript->out, "exit", process->pid, 0);
}

static void write_columns(const struct transcript *transcript)
{
	static const struct {
		const char *name;
		enum column_type type;
	} always[] = {
		{ "time", COLUMN_TIME },  { "cpu", COLUMN_INT },   { "pid", COLUMN_INT },
		{ "tid", COLUMN_INT },	  { "comm", COLUMN_TEXT }, { "event", COLUMN_TEXT },
		{ "period", COLUMN_INT }, { "mode", COLUMN_TEXT }, { "ip", COLUMN_HEX },
	};
	SCOPED(columns_free) struct columns columns = { 0 };

	for (size_t i = 0; i < COUNT_OF(always); i++)
		columns_add(&columns, always[i].name, always[i].type);
	if (transcript->setup.stacks)
		columns_add(&columns, "stack", COLUMN_TEXT);
	columns_write(&columns, transcript->out);
}

struct transcript *transcript_open(const struct transcript_setup *setup, struct buf *out)
{
	struct transcript *transcript = xcalloc(1, sizeof *transcript);

	transcript->setup = *setup;
	transcript->out = out;
	transcript->processes = (struct processes){ end_process, transcript };
	transcript->files = (struct files){ &transcript->setup, &transcript->processes, out };
	transcript->kernel = (struct kernel_names){ &transcript->setup, out };
	if (setup->source == TRANSCRIPT_LIVE && setup->load_kallsyms)
		kernel_names_start_live(&transcript->kernel);
	write_columns(transcript);
	return transcript;
}

static struct jit *jit_of(struct transcript *transcript, struct process *process, uint64_t time_ns)
{
	if (!process->jit)
		process->jit = jit_open(process->pid, time_ns, &transcript->setup, transcript->out);
	return process->jit;
}

/* Writes the names that these addresses of the sampled process need. */
static void hit_user(struct transcript *transcript, const uint64_t *addresses, size_t count,
		     uint64_t time_ns)
{
	struct process *process = transcript->sampled;
	const struct range *map = NULL;

	for (size_t i = 0; i < count; i++) {
		if (!map || addresses[i] < map->start || addresses[i] >= map->end)
			map = ranges_find(&process->maps, addresses[i]);
		if (map && map->owner)
			files_hit(&transcript->files, process->pid, map, addresses[i]);
		else if (map)
			jit_hit(jit_of(transcript, process, time_ns), addresses[i], time_ns,
				transcript->batch);
	}
}

static bool locate(void *context, uint64_t address, struct unwind_mapping *mapping)
{
	struct transcript *transcript = context;
	const struct process *process = transcript->sampled;
	const struct range *map = ranges_find(&process->maps, address);

	if (map)
		*mapping = (struct unwind_mapping){
			map->start, map->end, map->offset,
			map->owner ? files_cfi(&transcript->files, process->pid, map) : NULL
		};
	return map;
}

static void write_names(struct transcript *transcript, const struct record *record, unsigned mode)
{
	const struct callstack *stack = &transcript->stack;

	if (mode == PERF_RECORD_MISC_KERNEL)
		kernel_names_hit(&transcript->kernel, record->sample.ip, transcript->batch);
	else if (mode == PERF_RECORD_MISC_USER)
		hit_user(transcript, &record->sample.ip, 1, record->time_ns);
	else
		return;
	for (size_t i = 0; i < stack->kernel_count; i++)
		kernel_names_hit(&transcript->kernel, stack->frames[i], transcript->batch);
	hit_user(transcript, stack->frames + stack->kernel_count,
		 stack->count - stack->kernel_count, record->time_ns);
}

static void write_sample(struct transcript *transcript, const struct record *record,
			 const struct thread *thread, const struct transcript_event *event,
			 unsigned mode)
{
	static const char mode_fields[PERF_RECORD_MISC_CPUMODE_MASK + 1][5] = {
		[PERF_RECORD_MISC_KERNEL] = "k",      [PERF_RECORD_MISC_USER] = "u",
		[PERF_RECORD_MISC_HYPERVISOR] = "h",  [PERF_RECORD_MISC_GUEST_KERNEL] = "gk",
		[PERF_RECORD_MISC_GUEST_USER] = "gu",
	};
	struct buf *out = transcript->out;

	if (record->has_time)
		buf_add_seconds(out, transcript->last_time_ns);
	buf_add_char(out, '\t');
	if (record->has_cpu)
		buf_add_u64(out, record->cpu);
	buf_add_char(out, '\t');
	buf_add(out, buf_str(&thread->label));
	buf_add(out, buf_str(&event->label));
	buf_add_char(out, '\t');
	buf_add_u64(out, record->sample.period);
	buf_add_char(out, '\t');
	for (const char *letter = mode_fields[mode]; *letter; letter++)
		buf_add_char(out, *letter);
	buf_add_char(out, '\t');
	buf_add_hex(out, record->sample.ip);
	if (transcript->setup.stacks) {
		buf_add_char(out, '\t');
		callstack_write(&transcript->stack, out);
	}
	buf_add_char(out, '\n');
}

void transcript_sample(struct transcript *transcript, const struct record *record,
		       const struct transcript_event *event)
{
	struct thread *thread = processes_thread(&transcript->processes, record->pid, record->tid);
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

	/* One sample can interrupt the writing of another, and so overtake it by microseconds. */
	thread->seen_ns = transcript->last_time_ns = MAX(transcript->last_time_ns, record->time_ns);
	transcript->sampled = thread->process;
	if (transcript->setup.stacks)
		callstack_build(&transcript->stack, record, event->attr,
				&(struct callstack_source){ transcript->setup.arch,
							    transcript->setup.max_frames, locate,
							    transcript });
	write_names(transcript, record, mode);
	write_sample(transcript, record, thread, event, mode);
	if (transcript->processes.exited.count)
		processes_bury(&transcript->processes, record->time_ns);
}

static void write_mmap(struct buf *out, const struct record *record, const struct mapped_file *file,
		       struct str path)
{
	meta_begin(out, "mmap");
	meta_add_i64(out, "pid", record->pid);
	meta_add_hex(out, "start", record->mmap.start);
	meta_add_hex(out, "size", record->mmap.size);
	meta_add_hex(out, "offset", file ? record->mmap.offset : 0);
	if (file)
		meta_add_text(out, file->has_build_id ? "build_id" : "stamp",
			      str_of(file->identity));
	meta_add_text(out, "path", file ? path : STR("//anon"));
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

	if (jit_is_dump(name)) {
		jit_use_dump(jit_of(transcript, process, record->time_ns), path);
		return;
	}
	struct mapped_file *file = files_map(&transcript->files, record, path);

	ranges_insert(&process->maps,
		      (struct range){ map->start, map->start + map->size, map->offset, file });
	write_mmap(transcript->out, record, file, name);
	/* Now, while the process can still be asked where it keeps its map. */
	if (!file)
		jit_of(transcript, process, record->time_ns);
}

static void take_comm(struct transcript *transcript, const struct record *record)
{
	struct thread *thread = processes_thread(&transcript->processes, record->pid, record->tid);

	processes_rename(thread, record->comm);
	if (!(record->misc & PERF_RECORD_MISC_COMM_EXEC))
		return;
	end_jit(transcript, thread->process);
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

void transcript_sideband(struct transcript *transcript, const struct record *record)
{
	switch (record->type) {
	case PERF_RECORD_MMAP:
		if (record->mmap.executable)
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
	default:
		break;
	}
}

void transcript_refresh(struct transcript *transcript, uint64_t done_ns)
{
	transcript->batch++;
	processes_bury(&transcript->processes, done_ns);
	if (done_ns - transcript->files_checked_ns < FILE_CHECK_NS)
		return;
	transcript->files_checked_ns = done_ns;
	files_refresh(&transcript->files);
}

void transcript_close(struct transcript *transcript)
{
	processes_bury(&transcript->processes, UINT64_MAX);
	idmap_each(slot, &transcript->processes.by_pid)
		end_jit(transcript, slot->value);
	files_refresh(&transcript->files);
	files_free(&transcript->files);
	processes_free(&transcript->processes);
	kernel_names_free(&transcript->kernel);
	free(transcript);
}
