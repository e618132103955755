#include "record/processes.h"

#include "base/clock.h"
#include "stream/escape.h"

#define SILENCE_NS (100 * NS_PER_MS)

static void start_label(struct thread *thread)
{
	thread->label.len = 0;
	buf_printf(&thread->label, "%d\t%d\t", thread->process->pid, thread->tid);
}

static void set_comm(struct thread *thread, struct str spelt)
{
	start_label(thread);
	thread->comm_at = thread->label.len;
	buf_add(&thread->label, spelt);
	buf_add_char(&thread->label, '\t');
}

void processes_rename(struct thread *thread, struct str comm)
{
	SCOPED(buf_free) struct buf spelt = { 0 };

	escape_text(&spelt, comm);
	set_comm(thread, buf_str(&spelt));
}

static void free_process(struct process *process)
{
	ranges_free(&process->maps);
	free(process);
}

static void free_thread(struct thread *thread)
{
	buf_free(&thread->label);
	array_free(&thread->calls);
	free(thread);
}

static void remove_thread(struct processes *all, struct thread *thread)
{
	struct process *process = thread->process;

	idmap_remove(&all->by_tid, (uint32_t)thread->tid);
	free_thread(thread);
	if (--process->thread_count)
		return;
	all->on_end(process, all->context);
	idmap_remove(&all->by_pid, (uint32_t)process->pid);
	free_process(process);
}

struct thread *processes_add_thread(struct processes *all, int32_t pid, int32_t tid)
{
	struct thread *old = idmap_get(&all->by_tid, (uint32_t)tid),
		      *thread = xcalloc(1, sizeof *thread);
	struct process *process = processes_find(all, pid);

	if (!process) {
		process = xcalloc(1, sizeof *process);
		process->pid = pid;
		idmap_put(&all->by_pid, (uint32_t)pid, process);
	}
	/* First, so that a process outlives the replacement of its only thread. */
	process->thread_count++;
	if (old)
		remove_thread(all, old);
	*thread = (struct thread){ .tid = tid, .process = process };
	idmap_put(&all->by_tid, (uint32_t)tid, thread);
	start_label(thread);
	if (tid)
		buf_printf(&thread->label, ":%d\t", tid);
	else
		buf_add_text(&thread->label, "swapper\t");
	return thread;
}

/* The caller frees the array. */
static struct thread **list_threads(const struct processes *all, const struct process *process)
{
	struct thread **threads = xcalloc(process->thread_count + 1, sizeof *threads);
	struct thread *leader = idmap_get(&all->by_tid, (uint32_t)process->pid);
	size_t count = 0;

	if (process->thread_count == 1 && leader && leader->process == process) {
		*threads = leader;
		return threads;
	}
	idmap_each(slot, &all->by_tid)
		if (((struct thread *)slot->value)->process == process)
			threads[count++] = slot->value;
	return threads;
}

struct thread *processes_fork(struct processes *all, int32_t pid, int32_t tid, int32_t parent_pid,
			      int32_t parent_tid)
{
	const struct thread *parent = idmap_get(&all->by_tid, (uint32_t)parent_tid);
	const struct process *namesake = tid == pid ? processes_find(all, pid) : NULL;
	SCOPED(buf_free) struct buf comm = { 0 };
	bool named = parent && parent->comm_at && parent->process->pid == parent_pid;

	if (named)
		buf_add(&comm, str_between(parent->label.data + parent->comm_at,
					   parent->label.data + parent->label.len - 1));
	if (namesake) {
		AUTO_FREE struct thread **threads = list_threads(all, namesake);

		for (size_t i = 0; threads[i]; i++)
			remove_thread(all, threads[i]);
	}
	struct thread *thread = processes_add_thread(all, pid, tid);

	if (named)
		set_comm(thread, buf_str(&comm));
	if (tid == pid)
		thread->process->parent_pid = parent_pid;
	return thread;
}

void processes_exec(struct processes *all, struct thread *thread, uint64_t time_ns)
{
	AUTO_FREE struct thread **threads = list_threads(all, thread->process);

	/* A thread that execs takes over the leader's id, and its old one gets no exit record. */
	for (size_t i = 0; threads[i]; i++)
		if (threads[i] != thread)
			processes_exit(all, threads[i]->tid, time_ns);
	thread->exited = thread->process->hides_maps = false;
	thread->process->is_loading = true;
	ranges_free(&thread->process->maps);
}

void processes_exit(struct processes *all, int32_t tid, uint64_t time_ns)
{
	struct thread *thread = idmap_get(&all->by_tid, (uint32_t)tid);

	if (!thread || thread->exited)
		return;
	thread->exited = true;
	thread->seen_ns = time_ns;
	array_push(&all->exited, tid);
}

void processes_bury(struct processes *all, uint64_t now_ns)
{
	size_t kept = 0;

	if (now_ns < all->next_burial_ns)
		return;
	all->next_burial_ns = now_ns + SILENCE_NS / 2;
	array_each(tid, &all->exited) {
		struct thread *thread = idmap_get(&all->by_tid, (uint32_t)*tid);

		if (!thread || !thread->exited)
			continue;
		if (now_ns > thread->seen_ns + SILENCE_NS)
			remove_thread(all, thread);
		else
			all->exited.items[kept++] = *tid;
	}
	all->exited.count = kept;
}

void processes_free(struct processes *all)
{
	idmap_each(slot, &all->by_tid)
		free_thread(slot->value);
	idmap_each(slot, &all->by_pid)
		free_process(slot->value);
	idmap_free(&all->by_tid);
	idmap_free(&all->by_pid);
	array_free(&all->exited);
}
