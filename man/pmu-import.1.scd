pmu-import(1)

# NAME

pmu-import - turn a perf recording into a record stream

# SYNOPSIS

*pmu-import* [_OPTION_...] [_FILE_]

# DESCRIPTION

*pmu-import* reads a perf.data file and writes the stream that *pmu-sample*(1) would have, through
the same decoder and unwinder. With *-* or no _FILE_ it reads standard input.

It reads the file and pipe formats of perf since Linux 3.4, compressed or not, the folders of *perf
record --threads* and *--kcore*, and simpleperf's files, from any little-endian machine. A recording
that is cut short or damaged gives the samples that can be read, then the offset and the cause.

Samples come out in time order. Those from a pipe or from compressed records wait for their turn in
at most 64 MiB of memory, and beyond that in a temporary file. So does the whole of a file-format
recording that arrives through a pipe, because its description is at its end.

## Events and weights

Events have the names that perf shows. A second event of one name gets *#2*. A sample that carries
the counts of its group (*{a,b}:S*) becomes one sample for each member that has moved, weighted by
how far. Where samples have no period, each has its event's period or frequency, as in perf.

Lost samples and throttling are passed on, each loss once. Hardware traces (Intel PT, Arm SPE,
CoreSight) are stepped over with a warning; *perf inject --itrace* turns them into samples.

## Stacks

Call chains, LBR call stacks and stack copies (*--call-graph dwarf*) all become the *stack* column.
Copies are unwound for x86-64 and arm64, with the files found as below. perf copies 8 KB unless told
otherwise; stacks that need more start with *[truncated]*.

## Names

A name is taken only from the build that was recorded.

- A file with a build id in the recording is sought at its path and in perf's cache, _~/.debug_.
  For a recording from elsewhere, unpack its *perf archive* there, or use *symbolize --symfs*.
- A file without one is used only if the recording was made on this host and kernel release, and
  the file has its recorded inode and has not been written since. JIT maps too are read only on
  that host.
- perf notes build ids as it ends. The id of a file that was replaced after it was mapped is not
  used. Overwriting a file in place within about a second of its mapping can go unnoticed, unless the
  recording was made with *-k* or *--buildid-mmap*.
- Kernel symbols come from a *--kcore* folder, from perf's cache, or from the running kernel if that
  is the same build. They are moved to the addresses of the recording's boot. Modules are named
  only where they have not moved.
- Guest samples keep their modes, *gu* and *gk*, and are not named.

## Text

*--from script* reads the output of *perf script*, with or without stacks. It uses the fields comm,
pid, tid, cpu, time, period, event, ip, sym, symoff and dso; those that are missing stay empty, and
a missing period is 1. There must be the time, or else the tid and the event. perf prints no pid unless given *-F +pid*. Samples stay in the text's order.

*--from folded* reads lines such as *main;work 12*. Each line is one sample of the event *folded*,
with its number as the period. The endings *\_[k]*, *\_[j]* and *\_[i]* mark kernel, JIT and inlined
frames.

Both come out with names, and *symbolize*(1) passes them on unchanged.

# OPTIONS

*-i*, *--input* _FILE_
	The same as naming _FILE_.

*--from* _FORMAT_
	*perf* (the default), *script* or *folded*.

*-f*, *--force*
	Read a recording, and JIT maps, that belong neither to you nor to root. Root needs this for
	the JIT code of another user's process. It is not the default because a recording chooses
	which other files are opened and parsed, and anyone can put a map in _/tmp_.

*--max-stack* _N_
	Keep the _N_ innermost frames of each stack. 0 leaves out the column, and all unwinding.

*--stitch-lbr*
	Lengthen an LBR call stack that has outgrown the hardware with the outer calls of the
	thread's previous sample, where the two overlap. This is a guess: *longjmp* and exceptions
	can defeat it.

*-h*, *--help*, *--version*
	Print a summary of the options, or the version.

# COLUMNS

*time cpu pid tid comm event period mode ip*, then whichever of *stack*, *payload*, *addr*, *weight*,
*branches*, *cgroup*, *cgroup_id*, *mem*, *tlb*, *snoop*, *locked* and *transaction* the recording
has; see *pmupipe*(5). From text, *dso sym symoff* follow *ip*.

*#run* names the clock of *time*: *perf*, the kernel's own, unless it was recorded with *-k*. The
duration in *#end* runs from the first sample to the last.

# ENVIRONMENT

*HOME*
	Holds perf's cache, _.debug_.

*TMPDIR*
	Where the temporary file goes; _/var/tmp_ if it is not set.

# EXIT STATUS

0 for a whole recording, 1 for one that is unreadable, damaged or cut short, 2 for bad usage.

# EXAMPLES

A report, and a flame graph:

```
pmu-import perf.data | symbolize | histo -s dso,sym | fmt
pmu-import perf.data | symbolize | fmt --flame > flame.svg
```

Straight from perf:

```
perf record -o - -- make | pmu-import - | symbolize | histo | fmt
```

From text:

```
pmu-import --from script out.perf | histo -s sym | fmt
```

# SEE ALSO

*pmu-sample*(1), *symbolize*(1), *histo*(1), *pmupipe*(5), *perf-record*(1)
