#include "sched/history.h"

enum phase {
	PHASE_UNKNOWN,
	PHASE_RUNNING,
	PHASE_BLOCKED,
	PHASE_WOKEN, /* this and the next two are runnable */
	PHASE_YIELDED,
	PHASE_PREEMPTED, /* perhaps on its way to sleep, so it can still be woken */
};

/* The times are of the present wait, or of the one before the present run. */
struct history_thread {
	enum phase phase;
	int32_t pid, waker_tid;
	uint32_t cpu, migrations;
	uint64_t gaps; /* the history's, when the thread was last heard of */
	uint64_t left_ns, ready_ns, moved_ns, arrived_ns;
	struct buf waker;
};

struct history_cpu {
	int32_t running; /* -1 if not known */
};

static void forget_times(struct history_thread *thread)
{
	thread->phase = PHASE_UNKNOWN;
	thread->left_ns = thread->ready_ns = thread->moved_ns = thread->arrived_ns =
		HISTORY_UNKNOWN;
	thread->waker_tid = -1;
	thread->waker.len = 0;
}

static struct history_thread *thread_of(struct history *history, int32_t tid, uint32_t cpu)
{
	struct history_thread *thread = idmap_get(&history->threads, history_key(tid, cpu));

	if (!thread) {
		thread = xmalloc(sizeof *thread);
		*thread = (struct history_thread){ .pid = -1, .gaps = history->gaps - 1 };
		idmap_put(&history->threads, history_key(tid, cpu), thread);
	}
	if (thread->gaps != history->gaps)
		forget_times(thread);
	thread->gaps = history->gaps;
	return thread;
}

static void free_thread(struct history_thread *thread)
{
	if (thread)
		buf_free(&thread->waker);
	free(thread);
}

static uint64_t between(uint64_t start_ns, uint64_t end_ns)
{
	return end_ns == HISTORY_UNKNOWN || start_ns > end_ns ? HISTORY_UNKNOWN : end_ns - start_ns;
}

static void wake(struct history_thread *thread, const struct sched_event *event)
{
	/* It had meant to sleep, but has not left the run queue yet. */
	if (event->kind == SCHED_WAKE &&
	    (thread->phase == PHASE_RUNNING || thread->phase == PHASE_PREEMPTED))
		return;
	/* Only a thread that has run again, unseen, can be woken again. */
	if (event->kind == SCHED_BIRTH || thread->phase != PHASE_BLOCKED)
		forget_times(thread);
	thread->phase = PHASE_WOKEN;
	thread->ready_ns = event->time_ns;
	thread->waker_tid = event->tid;
	buf_add(&thread->waker, event->comm);
}

/* In letters, or as the number that symbolize --raw-trace leaves. */
static enum phase phase_after(struct str state)
{
	if (str_is(state, "R") || str_is(state, "0"))
		return PHASE_YIELDED;
	return str_ends(state, "+") || str_is(state, "256") ? PHASE_PREEMPTED : PHASE_BLOCKED;
}

static bool is_dead(struct str state)
{
	return str_is(state, "X") || str_is(state, "Z") || str_is(state, "x") ||
	       str_is(state, "16") || str_is(state, "32");
}

static void describe(const struct history_thread *thread, const struct sched_event *event,
		     struct history_run *run)
{
	uint64_t delay_ns = between(thread->ready_ns, thread->arrived_ns);
	uint64_t before_move_ns = between(thread->ready_ns, thread->moved_ns);

	run->end_ns = event->time_ns;
	run->cpu = event->cpu;
	run->pid = thread->pid;
	run->tid = event->subject;
	run->comm = event->subject_comm;
	run->state = event->state;
	run->wait_ns = between(thread->left_ns, thread->arrived_ns);
	run->delay_ns = delay_ns;
	run->pre_migration_ns = delay_ns == HISTORY_UNKNOWN  ? HISTORY_UNKNOWN
				: before_move_ns <= delay_ns ? before_move_ns
							     : 0;
	run->run_ns = between(thread->arrived_ns, event->time_ns);
	run->migrations = thread->migrations;
	run->waker_tid = thread->waker_tid;
	run->waker = buf_str(&thread->waker);
	run->is_last = is_dead(event->state);
}

static void leave(struct history *history, const struct sched_event *event, struct history_run *run)
{
	struct history_thread *thread = thread_of(history, event->subject, event->cpu);

	if (thread->phase != PHASE_RUNNING || thread->cpu != event->cpu ||
	    history->cpus.items[event->cpu].running != event->subject)
		forget_times(thread);
	/* An ending thread has lost its ids by its last switch. */
	if (event->pid >= 0 && (event->tid == event->subject || event->tid < 0))
		thread->pid = event->pid;
	describe(thread, event, run);
	forget_times(thread);
	thread->migrations = 0;
	thread->left_ns = event->time_ns;
	thread->phase = event->subject ? phase_after(event->state) : PHASE_BLOCKED;
	if (thread->phase != PHASE_BLOCKED)
		thread->ready_ns = event->time_ns;
	if (run->is_last) {
		free_thread(history->ended);
		history->ended =
			idmap_remove(&history->threads, history_key(event->subject, event->cpu));
	}
}

static void arrive(struct history *history, const struct sched_event *event)
{
	struct history_thread *thread = thread_of(history, event->next, event->cpu);

	if (thread->phase == PHASE_RUNNING)
		forget_times(thread);
	thread->phase = PHASE_RUNNING;
	thread->cpu = event->cpu;
	thread->arrived_ns = event->time_ns;
	history->cpus.items[event->cpu].running = event->next;
}

bool history_take(struct history *history, const struct sched_event *event, struct history_run *run)
{
	if (event->kind == SCHED_SWITCH) {
		while (history->cpus.count <= event->cpu)
			array_push(&history->cpus, (struct history_cpu){ -1 });
		leave(history, event, run);
		arrive(history, event);
		return true;
	}
	struct history_thread *thread = thread_of(history, event->subject, event->cpu);

	if (event->kind == SCHED_MIGRATE) {
		thread->moved_ns = event->time_ns;
		thread->migrations++;
	} else {
		wake(thread, event);
	}
	return false;
}

void history_free(struct history *history)
{
	idmap_each(slot, &history->threads)
		free_thread(slot->value);
	idmap_free(&history->threads);
	array_free(&history->cpus);
	free_thread(history->ended);
	*history = (struct history){ 0 };
}
