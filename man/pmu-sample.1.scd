pmu-sample(1)

# NAME

pmu-sample - sample events, and write their raw addresses and stacks

# SYNOPSIS

*pmu-sample* [_option_]... [*--*] [_command_ [_argument_]...]

# DESCRIPTION

*pmu-sample* asks the kernel for samples and writes them, in time order, as a record stream for
*symbolize*(1). It runs until its target ends, *--duration* has passed, or it gets SIGINT, SIGTERM or
SIGHUP. It then writes *#end*, so that Ctrl-C makes a pipeline print its report. A command that still
runs gets SIGTERM, as do its descendants other than daemons, and is waited for. A second signal ends
*pmu-sample* at once. If *pmu-sample* is killed outright, only the command itself gets SIGTERM.

While the records go to standard output, the command's standard output goes to standard error.
At a terminal, a progress line shows samples and losses.

A user who may not sample the kernel gets user mode only, and is told. System-wide sampling is never
narrowed: it is refused, with the cure.

## Names that only the sampler can know

The stream carries each mapping with its file's build id, and the names of what was hit in the
kernel, modules, BPF programs, the vDSO, JIT code, and files that are deleted, closed to other users
or inside a container. The sampler holds mapped files open, 1,024 at most, and writes a file's names
when it vanishes during the run. A file that is overwritten in place, or whose process and whole
mount namespace end within a fraction of a millisecond, may go unnamed; it is never named wrongly.

JIT code is named from the process's own _/tmp/perf-PID.map_, followed as it grows, or from its
jitdump. A map is ignored if it is older than the process. Its entries have no times, so where an
address is reused the moment of change is estimated, to within 40 ms; a jitdump is exact. Runtimes
buffer their jitdump, and a JVM writes its map as it ends: such names come at the end of the process,
and *symbolize* waits for them.

## Losses

Samples that a full ring or a full queue drops are counted in *#lost* lines, which reports show.
Mappings have rings of their own, and the queue never drops them.

# OPTIONS

## Target

A command is sampled from its exec, with its threads and children. With *-a*, *-p*, *-t*, *-u*, *-G* or
*--sched*, it only sets how long the run lasts.

*-a*, *--all-cpus*
	Everything on all CPUs. The default when there is no other target.

*-C*, *--cpu* _list_
	Only these CPUs, as in *0,2-3*. With a command or tasks: their samples on these CPUs.

*-p*, *--pid* _list_
	These running processes, with the threads and children that they start.

*-t*, *--tid* _list_
	These running threads, likewise.

*-u*, *--uid* _user_
	The processes that this user is running, likewise.

*-G*, *--cgroup* _list_
	Only tasks in this cgroup or below it. Several names go with the events in turn, and an empty
	one means any cgroup.

*-i*, *--no-inherit*
	Do not follow new threads and children.

## Events and rate

*-e*, *--event* _list_
	See *pmupipe-events*(7). The default is *cycles*, or *cpu-clock* where there is no PMU. In
	*{*_a_*,*_b_*}:S* only _a_ is sampled, and each sample also gives _b_ its count since the last
	one; before Linux 6.12 that needs *-i* or *-a*.

*--group*
	Make one group of all the events.

*--filter* _expression_
	A kernel filter for the tracepoints of the *-e* before it.

*--pfm-events* _list_
	Events by their libpfm4 names.

*--sched*
	Add the scheduler's switches, wake-ups and migrations, system-wide, for *pmu-timehist*(1).

*--wall*
	Time on and off the CPU as one event, *wall-clock*, with a *state* column. Each span in which
	a thread is _blocked_, or _runnable_ but waiting for a CPU, is one sample, weighted by its
	length, timed at its end, with the stack at which the thread left. Threads that are blocked
	at the start or the end are included; a stack from before the start may be cut. This needs
	the right to sample the kernel.

*-F*, *--freq* _hz_
	Samples a second, or *max*. The default is 4000; with stack copies, as much of that as the
	rings and one unwinding thread can sustain. Tracepoints, breakpoints and probes take every
	hit by default.

*-c*, *--count* _n_
	One sample for every _n_ events.

## What a sample holds

*-g*, *--stacks*
	The whole call stack: unwound from a 48 KiB copy by the binaries' CFI, and continued along
	frame pointers. The copy never enters the stream.

*--call-graph* _method_
	One method alone: *fp* (frame pointers; the cheapest, but a function without them hides its
	caller), *dwarf*[*,*_bytes_] (a copy of up to 64 KiB) or *lbr* (the CPU's record of calls).

*--max-stack* _n_
	Keep the _n_ innermost frames; 0 keeps no stack.

*--stitch-lbr*
	Lengthen a full *lbr* stack from the thread's previous one, where the two overlap. Two paths
	that share a call at the same depth can be joined wrongly.

*-b*, *--branch-any*
	The last branches taken.

*-j*, *--branch-filter* _list_
	Only these: *any*, *any_call*, *any_ret*, *call*, *ind_call*, *ind_jmp*, *cond*, *in_tx*, *no_tx*,
	*abort_tx* or *stack*; at the levels *u*, *k* and *hv*; with the kernel's options *no_flags*,
	*no_cycles*, *save_type*, *hw_index* and *priv*.

*-d*, *--data*
	The data address, where the access was served, and the mappings of data.

*-W*, *--weight*
	The cost that the hardware gives the sample.

*--transaction*
	The flags of a memory transaction.

*--all-cgroups*
	The task's cgroup.

*--namespaces*
	The task's cgroup namespace.

## The run

*--duration* _time_
	Stop after so many seconds; *ms*, *m* and *h* are understood too.

*-o*, *--output* _file_
	Write there. The file has mode 0600 and belongs to the user who called sudo. An existing one
	is kept if the run fails to start. *-* is standard output.

*--overwrite*
	A flight recorder: keep only the latest records, as many bytes of them as the rings have, and
	write them on SIGUSR2 and at the end. Samples are still drained and unwound all the time,
	which is what keeps their names.

*-m*, *--mmap-pages* _size_
	Each CPU's ring, in pages or with B, K, M or G, rounded up to a power of two. The default holds
	a second of samples, from 1 to 16 MiB; at a fixed period it is 8 MiB, or 64 with stack copies.
	Rings shrink to fit the limit on locked memory.

*--queue* _size_
	How much output may wait for a slow reader before samples are dropped. The default is 32 MiB
	for each CPU, up to 1 GiB.

*-r*, *--realtime* _priority_
	Run the sampler, but not the command, under SCHED_FIFO.

*--drain-threads* _n_
	Threads that empty the rings into our own memory; the default is one for every 32 CPUs. One
	thread still merges and unwinds.

*--proc-map-timeout* _ms_
	Stop reading a running process's mappings after so long, and say so. The default is no limit.

*--num-thread-synthesize* _n_
	Threads that read running processes from _/proc_. The default is 1.

*--force*
	Read a JIT map that belongs neither to its process's user nor to root.

*-v*, *--verbose*
	Print the size of the rings, and each event as the kernel is asked for it.

*-h*, *--help*, *--version*

# COLUMNS

*time cpu pid tid comm event period mode ip*, then those that were asked for: *stack*, *payload*
(tracepoints), *addr*, *weight*, *branches*, *cgroup*, *cgroup_id*, *mem tlb snoop locked*,
*transaction* and *state*. See *pmupipe*(5).

# EXIT STATUS

The command's, or 128 plus its signal; 0 with no command, or when *--duration* ends it. Otherwise 1
for a failure, 2 for bad usage, and 141 when the reader has gone.

# EXAMPLES

Where a command spends its time:

```
pmu-sample -- make | symbolize | histo -s dso,sym | fmt
```

Two seconds of the whole machine, stored for later:

```
sudo pmu-sample -a -g --duration 2 | symbolize | zstd -q >profile.zst
```

Where a command waits:

```
sudo pmu-sample --wall -g -- sleep 0.2 | symbolize | histo -s state --call-graph callee | fmt
```

# SEE ALSO

*pmupipe*(7), *symbolize*(1), *histo*(1), *pmu-fmt*(1), *pmu-count*(1), *pmupipe-events*(7), *pmupipe*(5)
