pmupipe(7)

# NAME

pmupipe - a tour of Linux profiling as small Unix filters

# DESCRIPTION

A profile is a pipeline of four stages:

```
pmu-sample -- make | symbolize | histo -s dso,sym | fmt
```

*pmu-sample*(1) takes samples, *symbolize*(1) names their addresses, *histo*(1) adds them up by any
keys, and *fmt* shows the result. Between the stages flows text with a record on each line, which you
can read, store, or pass through a program of your own; see *pmupipe*(5).

*fmt* is *pmu-fmt*(1) under a short name, and hands any other text to the system's *fmt*(1). Where the
system's comes first on *PATH*, as it does with the Debian package, write *pmu-fmt*.

The other tools fit the same pipes:

- *pmu-top*(1) is the pipeline as a live view.
- *pmu-count*(1) counts events, without sampling them.
- *pmu-list*(1) lists this machine's events.
- *pmu-import*(1) reads a perf.data, in place of *pmu-sample*.
- *pmu-annotate*(1) spreads a function's samples over its instructions or lines.
- *pmu-diff*(1) compares profiles.
- *pmu-timehist*(1) turns scheduler events into wait, delay and run times.

An option that perf also has is spelt as it is there, and goes to the stage that does its job.

# THE TOUR

## The whole machine

Only the first stage needs privilege. Ctrl-C ends that stage, and the others finish and print:

```
sudo pmu-sample -a -F 4000 | symbolize | histo -s comm,dso --percent-limit 1 | fmt -H
```

To watch it live:

```
sudo pmu-top
```

Without root, the kernel lets you watch your own programs in user mode or, on Debian and Ubuntu,
nothing until *sysctl kernel.perf_event_paranoid=2*. Each refusal names its cure. Under sudo the
command runs as root too; to avoid that, start it yourself and give its pid to *-p*.

## Record once, ask often

After *symbolize*, a stream needs nothing from the machine that made it. *-g* adds call stacks, and
needs no frame pointers.

```
pmu-sample -g -- ./solver | symbolize >solver.samples
histo -s sym --no-children -E 10 solver.samples | fmt
histo -s tid,dso solver.samples | fmt -H
```

With stacks, *Children* is the share of a function and all that it calls, and *Self* its own. Who
calls the hottest function, and the whole profile as a picture for a browser:

```
histo -s sym --no-children -E 1 -g solver.samples | fmt
fmt --flame solver.samples >solver.svg
```

## Down to the line

The instructions of the hottest function, and the source lines of the function *deflate*. Both need the
program itself, and lines need its debug info:

```
pmu-annotate solver.samples | fmt
pmu-annotate --lines deflate solver.samples | fmt
```

## Other events

The default is *cycles*, or *cpu-clock* where there is no PMU. *pmupipe-events*(7) has the rest, and
a tracepoint's fields are keys like any other. Who causes page faults, and which system calls are made:

```
pmu-sample -e page-faults -c 1 -- make | symbolize | histo -s comm,sym -E 10 | fmt -n
sudo pmu-sample -e raw_syscalls:sys_enter -- make | symbolize | histo -s comm,id -E 10 | fmt -n
```

## Time spent waiting

A program that is slow but idle has no hot function. *--wall* weighs its waits too, and *--sched*
shows who had to queue for a CPU:

```
sudo pmu-sample --wall -g -- make | symbolize | histo -s comm,state --no-children | fmt
sudo pmu-sample --sched -- make | pmu-timehist -s | fmt
```

## Counting

A report for a command, and a line each second for a script or a plot:

```
pmu-count -- make
sudo pmu-count -I 1000 -x,
```

## Before and after

A change gets a verdict only if chance does not explain it:

```
pmu-sample -- ./old | symbolize >before
pmu-sample -- ./new | symbolize >after
pmu-diff before after | fmt
```

## A stage of your own

Any program that keeps the lines that start with *#* is a stage. The fifth field of a sample is the
thread's name, and the eleventh its function:

```
awk -F'\\t' '/^#/ || $11 !~ /^_/' solver.samples | histo -s sym --no-children | fmt
```

For other programs to read:

```
histo -s sym solver.samples | fmt -x,
histo -s sym solver.samples | fmt --json
```

Ctrl-C kills awk, tee and zstd in the middle of a live pipeline, and the report is then marked
incomplete. Give the sampler a *--duration*, or shield the stage:

```
sudo pmu-sample -a | symbolize | tee -i all.samples | histo | fmt
sudo pmu-sample -a | (trap '' INT; exec awk -F'\\t' '/^#/ || $3 != 0') | symbolize | histo | fmt
```

On a live feed, mawk needs *-W interactive*. *timeout*(1) needs *--foreground*.

# WHAT YOU CAN RELY ON

- A report says what is wrong with it: lost samples, throttling, unnamed code, cut stacks, a command
  that failed. A clean run adds nothing.
- Shares are of periods, not of sample counts, and events are never added together.
- A name is never taken from another build.
- A stage that fails says why once, and the last stage exits with its status. So cron notices without
  *pipefail*, and a good run there is silent.
- A command never writes into the records: while they take standard output, its own goes to standard
  error.
- Process memory never enters a stream. Names, paths and the fields of tracepoints do, so files made
  with *-o* have mode 0600.
- Nothing touches the network, unless you give *symbolize --debuginfod*.

# EXIT STATUS

In all the tools, 0 is success, 1 a failure or incomplete input, and 2 bad usage. 3 is a regression
that *pmu-diff* has found. *pmu-sample* and *pmu-count* exit with their command's status.

# SEE ALSO

*pmupipe*(5), *pmupipe-events*(7), and the pages of the tools above.

The folder _docs_, installed in _share/doc/pmupipe_, has more: _from-perf.md_ maps perf's options to
these, _permissions.md_ covers paranoid levels, capabilities and containers, _stacks.md_ unwinding, and
_fleet.md_ many machines.
