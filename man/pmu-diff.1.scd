pmu-diff(1)

# NAME

pmu-diff - compare profiles, and tell change from noise

# SYNOPSIS

*pmu-diff* [_OPTION_...] _BASE_ _NEW_...

# DESCRIPTION

*pmu-diff* compares each _NEW_ with _BASE_, event by event, and writes a table for *pmu-fmt*(1) to
show, with the largest change first. It reads symbolized samples, histograms (as a stream or as
CSV) and the counts of *pmu-count*(1). *-* is standard input.

Each operand is one side. A side may have several runs: each section of a file is one, so that *cat*
joins them, and a folder stands for all the files in it. A side's figures are the means of its runs.

If every run was stopped, by *--duration* or by a signal, weights are compared per second. A program
that is always busy uses a second of CPU time in each, however slow it gets: to see it slow down,
let it do a fixed amount of work.

# NAMES

Rows are matched by name, so that different builds compare:

- A function loses its compiler suffixes (*.isra.0*, *.constprop.1*, *.part.0*, *.cold*,
  *.llvm.123*), Rust hashes, and what follows *@* other than *@plt*.
- A JavaScript function loses its line, and the mark of the compiler that V8 used for it.
- The functions of a file that are named by their address become one row, *[unnamed]*.
- A file loses its version and hash: *libsqlite3.so.0.8.6* is *libsqlite3.so*.
- A file that only _NEW_ has is taken for one that only _BASE_ has, with a note, if at least half
  of its sampled functions were sampled there too. So *./old* compares with *./new*.

Frames in stacks are treated alike, and lose their source lines.

# NOISE

A change gets a verdict if it is larger than its *noise*, which is set so that two sides that do not
differ get any verdict at all, in any row or total, in about 1 comparison of 100 or fewer. It has
three parts:

Sampling
	A row of 100 samples is uncertain by 10, and more so if their periods differ.

The spread between runs
	With one run a side this cannot be measured, and is taken to be *--spread*. With more, or
	with *pmu-count -r*, it is measured, and Student's t allows for how few they are. On a
	shared or busy machine time varies by much more than the default: there, give each side
	five runs or more, and make them in turns.

Lost samples
	Their share of a side is added to the noise of every row.

_docs/checked.md_ has the measured rates of false alarms and of detection.

# OPTIONS

*-s*, *--sort* _KEYS_
	Match rows by these keys of *histo*(1). The default is *dso,sym*, or the keys of a
	histogram that lacks one of them; a leading *+* adds to it. *-s stack* makes the input for a
	differential flame graph.

*--fail-above* _PCT_
	A gate: exit with status 3 if a total or any row has the verdict *grew* or *new*, and a
	*change* above _PCT_. Input that cannot show that nothing grew fails the gate with status 1:
	a run that is incomplete or empty, or whose command failed; sides with different events,
	filters or weights; a histogram that has lost rows to a limit; a side that lost more than
	_PCT_, and more than 1, percent of its samples; stopped runs beside finished ones. Without
	the gate, each of these is a note.

*--spread* _PCT_
	The standard deviation between runs to assume. The default is 2, and 0 for an event that is
	sampled with *-c 1*. Where the spread is measured, this counts for as much as one more run.

*--per* *run*|*second*
	Compare totals, or rates, however the runs ended.

*--percent-limit* _PCT_
	Hide rows under this share on both sides. The gate still sees them.

*-E*, *--entries* _N_
	Show at most _N_ rows of each event. The gate still sees the others.

*-h*, *--help*; *--version*
	Print the options, or the version.

# COLUMNS

*baseline*, *new*
	The row's percentage of each side's total. For counts, the mean counts.

*delta*
	*new* less *baseline*. A share also moves when other rows do.

*ratio*
	The new weight over the old; empty for a row that the baseline lacks.

*change*
	The new weight less the old, as a percentage of the baseline's total.

*noise*
	The largest *change* that chance explains.

*verdict*
	*grew*, *shrank*, *new* or *gone*; empty for a change within the noise.

*base_weight*, *new_weight*
	In the event's unit, for one run or one second.

*event*, then each key
	For counts, *unit* stands in place of the keys.

*input*
	The name of _NEW_, if there are several. Each has a section of its own.

# METADATA

*#diff* base new base_runs new_runs per_second counts
	The names of the sides and their numbers of runs. _per_second=1_ and _counts=1_ are there
	when they hold.

*#keys* _name_...
	As in a histogram.

*#total* event depth unit base_weight new_weight ratio change noise verdict base_samples new_samples hidden_rows
	Before the rows of each event of a profile: the comparison of its totals.

What bears on the result, the notes of the inputs included, comes as *#note* lines.

# EXIT STATUS

0 on success; 1 for input that is malformed or incomplete, has no event in common, or fails the gate;
2 for bad usage; 3 for a regression; or the status of an earlier stage that failed. *fmt* exits with
the same status.

# EXAMPLES

Two builds:

```
pmu-sample -g -- ./old | symbolize >old.samples
pmu-sample -g -- ./new | symbolize >new.samples
pmu-diff old.samples new.samples | fmt
```

The same as a differential flame graph, which is what needs *-g*:

```
pmu-diff -s stack old.samples new.samples | fmt --flame >change.svg
```

A gate for CI, with five runs a side:

```
for run in 1 2 3 4 5; do
	pmu-sample -- ./old | symbolize | histo -s dso,sym >>old.runs
	pmu-sample -- ./new | symbolize | histo -s dso,sym >>new.runs
done
pmu-diff --fail-above 3 old.runs new.runs | fmt
```

# SEE ALSO

*histo*(1), *pmu-count*(1), *pmu-fmt*(1), *pmupipe*(5)
