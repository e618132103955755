#include "record/transcript.h"

#include <sys/param.h>

#include "base/clock.h"
#include "base/cursor.h"
#include "base/digits.h"
#include "record/callstack.h"
#include "record/cgroups.h"
#include "record/extras.h"
#include "record/files.h"
#include "record/jit.h"
#include "record/kernel.h"
#include "stream/columns.h"
#include "stream/meta.h"

#define FILE_CHECK_NS (25 * NS_PER_MS)

enum { USUAL_BRANCH_DEPTH = 32 };

struct transcript {
	struct transcript_setup setup;
	struct buf *out;
	struct processes processes;
	struct files files;
	struct kernel_names kernel;
	const char *jit_advice; /* the last that was written */
	uint64_t last_time_ns, batch, files_checked_ns;
	struct process *sampled;
	struct cgroups cgroups;
	struct callstack stack;
	uint64_t frames[STREAM_MAX_FRAMES];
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

	transcript_write_nameless(transcript->out, "[jit]", cause);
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
	extras_add_columns(&columns, transcript->setup.columns);
	columns_write(&columns, transcript->out);
}

struct transcript *transcript_open(const struct transcript_setup *setup, struct buf *out)
{
	struct transcript *transcript = xcalloc(1, sizeof *transcript);

	transcript->setup = *setup;
	transcript->out = out;
	transcript->stack.frames = transcript->frames;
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
	const struct range *map = &process->last_hit;

	for (size_t i = 0; i < count; i++) {
		if (addresses[i] - map->start >= map->end - map->start) {
			const struct range *found = ranges_find(&process->maps, addresses[i]);

			if (!found && process->hides_maps) {
				process->hides_maps = false;
				transcript_write_nameless(
					transcript->out, STREAM_UNKNOWN,
					"a process that was already running hides its mappings; reading them takes root with CAP_SYS_PTRACE");
			}
			if (!found)
				continue;
			process->last_hit = *found;
		}
		if (map->owner)
			files_hit(&transcript->files, process->pid, map, addresses[i]);
		else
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

static void hit_branches(struct transcript *transcript, const struct record *record)
{
	for (size_t i = 0; i < branches_count(&record->sample); i++) {
		struct perf_branch_entry entry = branches_at(&record->sample, i);
		uint64_t ends[] = { entry.from, entry.to };

		for (size_t end = 0; end < COUNT_OF(ends); end++) {
			if (branches_in_kernel(ends[end]))
				kernel_names_hit(&transcript->kernel, ends[end], transcript->batch);
			else
				hit_user(transcript, &ends[end], 1, record->time_ns);
		}
	}
}

/* Fields are aligned, and naming a word that only looks like the kernel's code does no harm. */
static void hit_payload(struct transcript *transcript, struct str payload)
{
	for (struct cursor at = cursor_over(payload); at.left;) {
		uint64_t word = cursor_u64(&at);

		if (word >> 48 == UINT16_MAX)
			kernel_names_hit(&transcript->kernel, word, transcript->batch);
	}
}

static void write_names(struct transcript *transcript, const struct record *record,
			const struct transcript_event *event, const struct callstack *stack,
			unsigned mode)
{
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
	if (transcript->setup.columns & TRANSCRIPT_BRANCHES)
		hit_branches(transcript, record);
	if (event->prints_symbols)
		hit_payload(transcript, record->sample.raw);
}

static void write_usual_fields(struct transcript *transcript, const struct record *record,
			       const struct thread *thread, const struct transcript_event *event,
			       unsigned mode)
{
	static const char mode_fields[PERF_RECORD_MISC_CPUMODE_MASK + 1][3] = {
		[PERF_RECORD_MISC_KERNEL] = "k",      [PERF_RECORD_MISC_USER] = "u",
		[PERF_RECORD_MISC_HYPERVISOR] = "h",  [PERF_RECORD_MISC_GUEST_KERNEL] = "gk",
		[PERF_RECORD_MISC_GUEST_USER] = "gu",
	};
	struct buf *out = transcript->out;
	char *at = buf_reserve(out, thread->label.len + event->label.len + 5 * DIGITS_ROOM);

	if (record->has_time)
		at = digits_put_seconds(at, transcript->last_time_ns);
	*at++ = '\t';
	if (record->has_cpu)
		at = digits_put_u64(at, record->cpu);
	*at++ = '\t';
	at = mempcpy(at, thread->label.data, thread->label.len);
	at = mempcpy(at, buf_str(&event->label).ptr, event->label.len);
	*at++ = '\t';
	at = digits_put_u64(at, record->sample.period);
	*at++ = '\t';
	for (const char *letter = mode_fields[mode]; *letter; letter++)
		*at++ = *letter;
	*at++ = '\t';
	buf_end_at(out, digits_put_hex(at, record->sample.ip));
}

static void write_extras(struct transcript *transcript, const struct record *record,
			 const struct thread *thread, const struct transcript_event *event,
			 const char *state)
{
	struct extra_values values = { &record->sample,
				       transcript_columns_for(event->attr) | TRANSCRIPT_CGROUP_ID |
					       TRANSCRIPT_STATE,
				       thread, .state = state };

	if (values.present & TRANSCRIPT_CGROUP && record->sample.cgroup)
		values.cgroup = cgroups_path(&transcript->cgroups, record->sample.cgroup,
					     transcript->setup.source == TRANSCRIPT_LIVE);
	extras_write(transcript->out, transcript->setup.columns, &values);
}

const struct callstack *transcript_unwind(struct transcript *transcript,
					  const struct record *record,
					  const struct perf_event_attr *attr)
{
	const struct transcript_setup *setup = &transcript->setup;
	struct callstack_source source = { setup->arch, setup->max_frames, locate, transcript };

	if (!setup->stacks)
		return &transcript->stack;
	struct thread *thread = processes_thread(&transcript->processes, record->pid, record->tid);

	transcript->sampled = thread->process;
	if (branches_are_calls(attr)) {
		branches_take_calls(&thread->calls, &record->sample,
				    setup->branch_depth ?: USUAL_BRANCH_DEPTH, setup->stitch_lbr);
		source.calls = &thread->calls;
	}
	callstack_build(&transcript->stack, record, attr, &source);
	return &transcript->stack;
}

void transcript_write_sample(struct transcript *transcript, const struct record *record,
			     const struct transcript_event *event, const struct callstack *stack,
			     const char *state)
{
	struct thread *thread = processes_thread(&transcript->processes, record->pid, record->tid);
	unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

	/* A sample can be stamped microseconds before it shows in its ring, and be overtaken. */
	thread->seen_ns = transcript->last_time_ns = MAX(transcript->last_time_ns, record->time_ns);
	transcript->sampled = thread->process;
	write_names(transcript, record, event, stack, mode);
	write_usual_fields(transcript, record, thread, event, mode);
	if (transcript->setup.stacks) {
		buf_add_char(transcript->out, '\t');
		callstack_write(stack, transcript->out);
	}
	if (transcript->setup.columns)
		write_extras(transcript, record, thread, event, state);
	buf_add_char(transcript->out, '\n');
	if (transcript->processes.exited.count)
		processes_bury(&transcript->processes, record->time_ns);
}

void transcript_sample(struct transcript *transcript, const struct record *record,
		       const struct transcript_event *event)
{
	transcript_write_sample(transcript, record, event,
				transcript_unwind(transcript, record, event->attr), NULL);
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

	process->last_hit = (struct range){ 0 };
	if (!map->executable) {
		ranges_remove(&process->maps, map->start, map->start + map->size);
		write_mmap(transcript->out, record, NULL, name.len ? name : STR("//anon"));
		return;
	}
	if (jit_is_dump(name)) {
		jit_use_dump(jit_of(transcript, process, record->time_ns), path);
		return;
	}
	struct mapped_file *file = files_map(&transcript->files, record, path);

	write_mmap(transcript->out, record, file, file ? name : STR("//anon"));
	ranges_insert(&process->maps,
		      (struct range){ map->start, map->start + map->size, map->offset, file });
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
	cgroups_free(&transcript->cgroups);
	free(transcript);
}
