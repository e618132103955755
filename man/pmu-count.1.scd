pmu-count(1)

# NAME

pmu-count - count events of a command, of running tasks or of CPUs

# SYNOPSIS

*pmu-count* [_OPTION_...] [[*--*] _COMMAND_ [_ARG_...]]

# DESCRIPTION

Counts until the command or the tasks end, a limit is reached, or SIGINT, SIGTERM or SIGHUP arrives.
A command is counted from its exec, with its threads and children. With *-a*, *-C*, *-p* or *-t*, a
command only sets how long. With no target, the whole system is counted.

The default events are task-clock, context-switches, cpu-migrations, page-faults, cycles,
stalled-cycles-frontend, stalled-cycles-backend, instructions, branches and branch-misses.

With a command, the report goes to standard error and the command keeps its standard output. With
none, a terminal gets the report, and a pipe or file gets the counts stream. *-x*, *-j*, *--wide* and
*--records* take standard output, and the command's then goes to standard error.

# OPTIONS

A time _MS_ is in milliseconds unless it has a unit: *us*, *ms*, *s*, *m* or *h*.

## Targets

*-a*, *--all-cpus*
	Everything on all CPUs. A CPU that goes offline is counted again when it is back; one that was
	offline at the start is not. Both get a warning.

*-C*, *--cpu* _LIST_
	Everything on these CPUs, as in *0,2-3*.

*-p*, *--pid* _LIST_
	These processes, with the threads and children that they start from now on. If threads keep
	being born while the counters are attached, a warning says how many may be missing. None is
	counted twice.

*-t*, *--tid* _LIST_
	These threads, likewise.

*-i*, *--no-inherit*
	Do not follow new threads and children.

*-G*, *--cgroup* _LIST_
	Count only in these cgroups, with *-a* or *-C*. Give one entry for each event, where an empty one
	means no cgroup, or one name for all events. A name starts at the root of the hierarchy.

## Events

*-e*, *--event* _LIST_
	These events; see *pmupipe-events*(7).

*--pfm-events* _LIST_
	These events, by their libpfm4 names.

*--group*
	Make one group of all the events.

*--filter* _EXPR_
	A filter for the tracepoints of the *-e* before it.

*-d*, *--detailed*
	Add the L1 data and last level caches; twice, the L1 instruction cache and the TLBs; three times,
	prefetches.

*-n*, *--null*
	No events, only times. Other formats than the report get duration_time, user_time and
	system_time.

*--scale*, *--no-scale*
	Events that outnumber the PMU's counters take turns. By default each count is scaled up to the
	whole time, for each CPU or thread and each interval. Either way the coverage is shown, and
	metrics use scaled counts.

## Aggregation

The first five need *-a* or *-C*. Tool events and sensors have the one scope *all*.

*-A*, *--no-aggr*
	A row for each CPU: *CPU3*.

*--per-core*
	For each core: *S0-C1*, or *S0-D1-C1* where a socket has several dies.

*--per-die*
	For each die: *S0-D1*.

*--per-socket*, *--aggr-socket*
	For each socket: *S0*.

*--per-node*
	For each NUMA node: *N0*.

*--per-thread*
	For each thread of *-p*, *-t* or *-a* that exists at the start: _name_*-*_tid_. Later threads are
	counted with the one that started them. With *-a*, threads that did not run are left out.

*--no-merge*, *--split*
	A row for each core type of a hybrid CPU, and for each box of an uncore unit.

## Time

*-I*, *--interval-print* _MS_
	Write what was counted in each interval, at once, and the last partial one. Intervals end on
	multiples of _MS_, so they do not drift; if one is missed, the next covers both.

*--interval-count* _N_
	Stop after _N_ intervals.

*--timeout* _MS_
	Stop after counting for this long. At either limit, a command gets SIGTERM, as do its
	descendants other than daemons.

*-D*, *--delay* _MS_
	Wait before counting. Times start when the counting does.

*-r*, *--repeat* _N_
	Run the command _N_ times, and give the means with their spread: the standard error, as a
	percentage of the mean. With 0, give each run, until Ctrl-C. A run that Ctrl-C cuts short is left
	out, unless it is the first. Not with *-I*.

*--pre* _COMMAND_, *--post* _COMMAND_
	Shell commands to run, uncounted, before and after each run. If one fails, so does pmu-count.

*-S*, *--sync*
	Call *sync*(2) before each run.

## Output

*--report*
	The report for people, even into a pipe or file. A percentage in parentheses is the coverage.

*--records*
	The counts stream, even at a terminal or with a command.

*-x*, *--field-separator* _SEP_
	CSV with the fields of *perf stat -x*, quoted as RFC 4180 says.

*--header*
	With *-x*, start with the names of the fields.

*-j*, *--json*, *--json-output*
	JSON Lines.

*--wide*
	A row for each interval and a column for each series, under a header row. Fields are separated
	by TAB, or by the _SEP_ of *-x*.

*--no-guard*
	In CSV, put no *'* before text that a spreadsheet would take for a formula.

*-B*, *--big-num*, *--no-big-num*
	Whether numbers in the report follow the locale, as they do by default. In other formats they
	never do, and *-B* is refused.

*-o*, *--output* _FILE_
	Write to _FILE_, which gets mode 0600. It is not touched by a run that fails to start. *-* is
	standard output.

*--log-fd* _N_
	Write to descriptor _N_. Not with *-o*.

*--append*
	Add to the file, after a line *# started on* _DATE_. In the stream that line follows *#pmupipe*.
	JSON has the key *started* instead, so that the file stays JSON.

*-v*, *--verbose*
	Show how each event is opened.

*-h*, *--help*
	Print the options.

*--version*
	Print the version.

# COLUMNS

## The counts stream

The columns are the same whatever the options. With *-r* _N_, *#end* has *runs*; with *-r 0*, each run
is a section. See *pmupipe*(5).

*time*
	Seconds from the start to the end of the interval.

*scope*, *cpus*
	*all*, or as under Aggregation; and how many CPUs were counted.

*event*, *count*, *unit*
	The count is scaled, and empty if there is none. The clocks are in nanoseconds here, and in
	milliseconds in all other formats.

*status*
	*ok*; *scaled*; *not-supported*, by this machine; or *not-counted*, for lack of privilege, of a turn
	on the PMU, or of an online CPU. A note gives the cause. A task that slept has the count 0.

*raw*, *enabled*, *running*
	What the counters read; and for how many seconds they were wanted, and were on the PMU.

*cgroup*, *spread*, *metric*, *metric_unit*
	Empty where they do not apply.

## -x

The fields, under their names for *--header*:

```
[time] [scope] [cpus] count unit event [cgroup] [spread]
running coverage metric metric_unit
```

_time_ comes with *-I*, _scope_ with any aggregation, _cpus_ with those from core to node, _cgroup_ with
*-G* and _spread_ with *-r*. _count_ may be *<not supported>* or *<not counted>*. _running_ is in
nanoseconds and _coverage_ in percent. The spread stands where perf writes it, which is earlier than
*perf-stat*(1) says.

## -j

The keys are perf's: *interval*; one of *cpu*, *core*, *die*, *socket*, *node* and *thread*;
*aggregate-number*, *counter-value*, *unit*, *event*, *cgroup*, *variance*, *event-runtime*,
*pcnt-running*, *metric-value* and *metric-unit*. *status* is as in the stream. Numbers are numbers, and
a missing one is null.

## --wide

*time*, then each count followed by its metric, named [_SCOPE_*:*][_CGROUP_*:*]_NAME_, as in
*S0-C1:cycles* and *S0-C1:ipc*. With *-r*, _NAME_*:spread%* stands between them. A name that recurs gets
*.2*, *.3* and so on. A missing value is *NaN*.

# METRICS

Each event has at most one, given here with its name in *--wide*. A ratio needs both events, with the
same modes and cgroup.

CPUs utilized (*cpus-utilized*)
	task-clock or cpu-clock, over the time elapsed.

GHz (*ghz*)
	cycles, over such a clock.

insn per cycle (*ipc*)
	instructions, over cycles.

% frontend cycles idle (*frontend-idle%*), % backend cycles idle (*backend-idle%*)
	Stalled cycles, over cycles.

% of all branches (*branch-miss%*), cache refs (*cache-miss%*), _CACHE_ loads (_CACHE_*-miss%*)
	Misses, over accesses.

/sec of CPU time (_EVENT_*/cpu-sec*)
	Any other event, over a clock that is counted beside it, as in perf.

/sec (_EVENT_*/sec*)
	The same over the time elapsed, where there is no clock, and for uncore events and those with a
	unit. Joules give W.

# PRIVILEGE

A user who may not watch the kernel gets user mode only, with events renamed _NAME_*:u*. Where
*perf_event_open*(2) is refused altogether, a command still gets its times, faults and switches from
rusage, named _NAME_*:rusage*; that cannot be done with *-I*, *-D* or *-i*. Other targets are never
narrowed. Each message gives the cure.

# EXIT STATUS

The command's status, or 128 plus the signal that killed it; with *-r* _N_, the first that is not 0.
It is 0 with no command, and when a limit ended the command. 1 is failure and 2 bad usage. An event
that cannot be counted is no failure.

# EXAMPLES

The report for a command, as the mean of five runs:

```
pmu-count -r 5 -- gzip -c big.log >/dev/null
```

A live feed for awk or gnuplot:

```
pmu-count -I 1000 -x,
```

Instructions per cycle of each core, to plot:

```
pmu-count -a --per-core -I 500 -e cycles,instructions --wide
```

Which CPU takes the page faults:

```
pmu-count -A --timeout 5s -e page-faults | histo -s scope | fmt
```

Large writes of a running process:

```
sudo pmu-count -p "$(pgrep -n postgres)" -e syscalls:sys_enter_write --filter 'count > 4096'
```

# SEE ALSO

*pmupipe-events*(7), *pmu-list*(1), *pmu-sample*(1), *pmu-diff*(1), *pmupipe*(5)
