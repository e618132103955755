pmupipe-events(7)

# NAME

pmupipe-events - how events are named in pmu-count, pmu-sample and pmu-top

# DESCRIPTION

The argument of *-e* is a list of events and groups, separated by commas. *-e* may be repeated.
*pmu-list*(1) shows the names that this machine has. A name that is not known gets the nearest ones,
and *-v* shows what each event becomes in *perf_event_open*(2).

```
cycles:u,page-faults
{cycles,instructions}:u
cpu/event=0xc0,umask=0x1,name=retired/k
sched:sched_*
uprobe:./server:handle_request
```

# EVENTS

## Generic names

Case does not matter. Aliases are in parentheses.

Hardware
	*cycles* (cpu-cycles), *instructions*, *cache-references*, *cache-misses*, *branches*
	(branch-instructions), *branch-misses*, *bus-cycles*, *ref-cycles*,
	*stalled-cycles-frontend* (idle-cycles-frontend), *stalled-cycles-backend*
	(idle-cycles-backend).

Cache
	_CACHE_*-loads*, *-stores* or *-prefetches*, and _CACHE_*-load-misses*, *-store-misses* or
	*-prefetch-misses*. The caches are *L1-dcache*, *L1-icache*, *LLC*, *dTLB*, *iTLB*, *branch*
	and *node*. The short spellings of perf, such as *l1d-read-miss*, work too.

Software
	*cpu-clock*, *task-clock*, *page-faults* (faults), *minor-faults*, *major-faults*,
	*context-switches* (cs), *cpu-migrations* (migrations), *cgroup-switches*,
	*alignment-faults*, *emulation-faults*, *dummy*, *bpf-output*.

## Raw codes and PMUs

_rHEX_
	The letter r, and a hexadecimal code of the CPU's own PMU, as in *r1a8*.

_PMU_*/*_TERM_*,*...*/*
	An event of a PMU in _/sys/bus/event_source/devices_. A term is one of the PMU's named events,
	which brings its scale and unit; a field of its _format_ folder, as _field_*=*_value_, or
	alone for 1; _rHEX_; or a common term. Fields override the named event. A named event can
	also be written alone, as in *energy-pkg*.

	_PMU_ may be a glob, or leave out the prefix *uncore\_* and the suffix *\_*_N_: *imc* is all of
	_uncore_imc_0_, _uncore_imc_1_ and so on, whose counts are added up. A PMU that has a _cpumask_
	is read on those CPUs only, and knows no tasks.

Common terms
	*config*, *config1* and *config2* set those words. *period* and *freq* set this event's rate
	of sampling; counting has no use for them. *name* is what the event is shown as, in single
	quotes if it has a comma or a slash. They can follow other events too, as in
	*cycles/period=100000,name=slow/*.

## Vendor names

Any other name goes to libpfm4, if it is installed: *INST_RETIRED:ANY_P*,
*MEM_LOAD_RETIRED.L3_MISS:u*, *skl::UOPS_ISSUED:ANY:c=1*. *--pfm-events* takes a list that only
libpfm4 interprets.

## Tracepoints

_SYSTEM_*:*_NAME_, where either may be a glob. *--filter* _EXPR_ applies to the tracepoints of the
*-e* before it, in the kernel's syntax, as in *--filter 'count > 4096 && fd == 1'*. Several filters
must all hold. *pmu-list --details* shows each tracepoint's fields.

Where tracefs is not mounted, root gets a mount that no other process sees.

## Breakpoints

*mem:*_ADDRESS_[*/*_LENGTH_][*:*_ACCESS_] counts reads (*r*), writes (*w*), both (*rw*, the default)
or execution (*x*). The length is 1, 2, 4 (the default for data) or 8, and the address must be a
multiple of it. x86 has four breakpoints, and none for reads alone.

## Probes

*uprobe:*_FILE_*:*_FUNCTION_[*+*_OFFSET_], *uretprobe:*_FILE_*:*_FUNCTION_
	Calls of, or returns from, a function of a program or library. _FUNCTION_ is a symbol as
	*nm*(1) shows it, from the file or its debug file, or an address that starts with *0x*. A name
	that several functions have is refused, and so is an indirect function such as glibc's
	*strlen*, whose symbol is only the code that picks an implementation.

*kprobe:*_FUNCTION_[*+*_OFFSET_], *kretprobe:*_FUNCTION_
	The same in the kernel and its modules.

Probes need root, and leave nothing behind. On CPUs, and with *-i*, they use the kernel's probe PMUs.
An event of those PMUs cannot be inherited (the target's *fork*(2) would fail), so a probe that
follows new threads and children is defined in tracefs, in the group _pmupipe_, while the tool runs.
A small process removes it even if the tool is killed.

## Tool events

These and the sensors can be counted, but not sampled, grouped or given modifiers.

*duration_time*
	Nanoseconds elapsed.

*user_time*, *system_time*
	Nanoseconds of the target's CPU time. For a whole run of a command they come from rusage;
	otherwise from _/proc_, in steps of 10 ms, where a child's time arrives when it has been waited
	for.

*num_cpus*, *num_cpus_online*, *num_cores*, *num_dies*, *num_packages*
	CPUs present; and CPUs, cores, dies and sockets online.

*smt_on*, *has_pmem*
	1 if a core runs several CPUs; 1 if the firmware lists persistent memory.

## Sensors

_CHIP_*/*_SENSOR_*/*, or _SENSOR_ alone for every chip that has it. A chip goes by its driver
(*hwmon_nvme*) or by its number (*hwmon2*). A sensor goes by its number (*temp1*, *fan2*) or by its label (*temp_package_id_0*).
Temperature (°C), voltage (V), current (A), power (W), fan speed (rpm), humidity (%) and frequency (Hz)
are the level at the end of each interval. Energy (Joules) is what was used during it.

# MODIFIERS

They follow a colon, or the closing slash: *cycles:up*, *cpu/event=0x3c/k*.

*u*, *k*, *h*
	Only in user mode, the kernel, or the hypervisor. They can be combined. The counts of
	*cpu-clock* and *task-clock* cover all modes regardless.

*G*, *H*
	Only in guests, or only in the host.

*p*, *pp*, *ppp*
	Ask for samples with less and less skid.

*P*
	The most precise that the PMU grants.

*D*
	Pinned: never takes turns with other events. One that finds no counter is not counted.

*S*
	For *pmu-sample*, on a group: only the leader is sampled, and each sample reads the other members.

Where the kernel's side is closed to this user, an event with none of *u*, *k* and *h* is narrowed to
user mode, renamed _NAME_*:u*, and reported as such. Events that happen only in the kernel
(*context-switches*, *cpu-migrations*, kprobes, tracepoints other than system calls) are never
opened in user mode alone, where they would always be 0.

# GROUPS

The events in *{*...*}* are on the PMU at the same moments, so their ratios hold even when events
take turns. Modifiers after the brace add to those of each member. *--group* makes one group of
all events. A group must fit the PMU's counters, and cannot mix PMUs, except for software events
beside the CPU's own.

# HYBRID CPUS

A generic or raw event, and one of the PMU *cpu*, opens on each core type and is shown as one.
*pmu-count --no-merge* shows the types apart, and *cpu_atom/cycles/* asks for one alone. The time
that a task spends on another core type is not scaled for. On arm64, generic events on mixed cores
need Linux 6.6.

# SEE ALSO

*pmu-list*(1), *pmu-count*(1), *pmu-sample*(1), *perf_event_open*(2)
