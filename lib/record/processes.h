/* The processes and threads that are alive at the current point of a run, with their mappings. */
#pragma once
#include "base/array.h"
#include "base/buf.h"
#include "base/idmap.h"
#include "base/ranges.h"
#include "record/branches.h"

struct process {
	int32_t pid, parent_pid;
	size_t thread_count;
	struct ranges maps; /* owned by a struct mapped_file, or by nothing for anonymous code */
	bool hides_maps; /* from us, when we looked */
	bool is_loading; /* it has called exec, and the new program has not been seen to run */
	struct jit *jit; /* once it has anonymous code */
};

struct thread {
	int32_t tid;
	struct process *process;
	struct buf label; /* its pid, tid and comm fields, each followed by a TAB */
	size_t comm_at; /* in label; 0 while the thread has no name of its own */
	bool exited;
	uint64_t seen_ns; /* when it last exited, or was sampled */
	struct {
		uint64_t device, inode; /* 0 if not known */
	} cgroup_namespace;
	struct open_calls calls; /* at its last sample, where the hardware tells them */
};

/* Told when a process is about to lose its mappings for good. */
typedef void process_end_fn(struct process *process, void *context);

/* Set on_end and context in a zeroed struct. */
struct processes {
	process_end_fn *on_end;
	void *context;
	struct idmap by_pid, by_tid;
	ARRAY(int32_t) exited; /* tids */
	uint64_t next_burial_ns;
};

static inline struct process *processes_find(const struct processes *all, int32_t pid)
{
	return idmap_get(&all->by_pid, (uint32_t)pid);
}

struct thread *processes_add_thread(struct processes *all, int32_t pid, int32_t tid);

/* Finds or adds. A pointer lives until the next call of a function below. */
static inline struct thread *processes_thread(struct processes *all, int32_t pid, int32_t tid)
{
	struct thread *thread = idmap_get(&all->by_tid, (uint32_t)tid);

	return thread && thread->process->pid == pid ? thread : processes_add_thread(all, pid, tid);
}

void processes_rename(struct thread *thread, struct str comm);
/* A thread with its parent's name. With tid equal to pid, it starts a process with no mappings. */
struct thread *processes_fork(struct processes *all, int32_t pid, int32_t tid, int32_t parent_pid,
			      int32_t parent_tid);
/* The thread's process has lost its mappings and its other threads. */
void processes_exec(struct processes *all, struct thread *thread, uint64_t time_ns);
/* The kernel samples a thread for a while after its exit record, so it is only marked here, and
 * forgotten by processes_bury once it has been silent for long enough. */
void processes_exit(struct processes *all, int32_t tid, uint64_t time_ns);
/* UINT64_MAX is the end of the run. */
void processes_bury(struct processes *all, uint64_t now_ns);
/* Without on_end. */
void processes_free(struct processes *all);
