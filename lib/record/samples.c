/* A transcript's samples: each one's line, after the names that it needs. */
#include <sys/param.h>

#include "base/cursor.h"
#include "base/digits.h"
#include "record/extras.h"
#include "record/jit.h"
#include "record/scribe.h"

enum { USUAL_BRANCH_DEPTH = 32 };

static const struct range *mapping_at(struct transcript *transcript, uint64_t address)
{
	return ranges_find_hinted(&transcript->sampled->maps, address,
				  ranges_hint(&transcript->hints, address >> 16));
}

/* Writes the names that these addresses of the sampled process need. */
static void hit_user(struct transcript *transcript, const uint64_t *addresses, size_t count,
		     uint64_t time_ns)
{
	struct process *process = transcript->sampled;

	for (size_t i = 0; i < count; i++) {
		const struct range *map = mapping_at(transcript, addresses[i]);

		if (map && map->owner) {
			files_hit(&transcript->files, process->pid, map, addresses[i]);
		} else if (map) {
			jit_hit(scribe_jit_of(transcript, process, time_ns), addresses[i], time_ns,
				transcript->batch);
		} else if (process->hides_maps) {
			process->hides_maps = false;
			transcript_write_nameless(
				transcript->out, STREAM_UNKNOWN,
				"a process that was already running hides its mappings; reading them takes root with CAP_SYS_PTRACE");
		}
	}
}

static bool locate(void *context, uint64_t address, struct unwind_mapping *mapping)
{
	struct transcript *transcript = context;
	const struct process *process = transcript->sampled;
	const struct range *map = mapping_at(transcript, address);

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

/* While exec loads a program, the user registers are still those of the one that it has destroyed.
 * Such a stack is the kernel's alone, and whole. */
static void drop_destroyed_caller(struct callstack *stack, struct process *process)
{
	size_t kernel_count = stack->kernel_count;

	if (stack->count == kernel_count)
		return;
	process->is_loading =
		kernel_count && !ranges_find(&process->maps, stack->frames[kernel_count]);
	if (process->is_loading && stack->truncated && stack->count == kernel_count + 1) {
		stack->count = kernel_count;
		stack->truncated = false;
	}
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
	if (thread->process->is_loading)
		drop_destroyed_caller(&transcript->stack, thread->process);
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
