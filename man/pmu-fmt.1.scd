pmu-fmt(1)

# NAME

pmu-fmt, fmt - render a record stream as a table, CSV, JSON or a flame graph

# SYNOPSIS

*pmu-fmt* [_OPTION_]... [_FILE_]...

# DESCRIPTION

*pmu-fmt* is the last stage of a pipeline. It reads *pmupipe*(5) streams from the files named, or
from standard input, and writes them for a person or for another program.

## Tables

A histogram gives a table for each event, or one for all after *histo --group*. Its heading has the
event, the samples, the total period, what filters and limits have left out, and the quality of the
run. Headings start with *#* and rows do not.

```
# cpu-clock: 12,021 samples, total 3.005 s, over 3.012 s
#
# Overhead  Shared Object      Symbol
    41.30%  libz.so.1          [.] deflate
     2.15%  [kernel.kallsyms]  [k] clear_page_erms
```

The mark before a symbol is *[.]* for user code, *[k]* for the kernel and *[\*]* for a row that has
both. With *mode* as a key there are also *[H]* (hypervisor), *[g]* and *[u]* (a guest's kernel and
user code). With stacks, *Children* is the share of a function and all that it calls, and *Self* its
own. In a group, *-* stands where an event has no such row. A key that is *N/A* in all
of an event's rows, as another tracepoint's field is, is left out of that event's table.

The call graphs of *histo -g* go below their rows; in a group, those of the event that gives the
order. Only a fork indents, and a frame that weighs as much as the one before it has no figure. In a
branch history, a branch has how often it was taken, predicted and aborted, and its mean cycles.

Any other stream is listed as it arrives, a row for each record. The titles come again when a column
has had to widen. A sample's stack goes below it, innermost frame first. Counts leave out *raw*,
*enabled*, *running* and the columns that are empty, unless there is a *-F*.

The table of *pmu-diff*(1) is headed by what was compared, and by each event's change in total.

That of *pmu-annotate*(1) is a listing for each function: instructions under their source lines,
with the targets of calls and jumps named, and a share only where there are samples. *-F* gives
the plain columns instead.

The histograms of *histo -d* are redrawn in place at a terminal, as far as the screen goes, and
follow one another elsewhere.

At a terminal, the first share has a bar, long names are shortened to fit, and there is colour,
unless *NO_COLOR* is set. Elsewhere only *-w* shortens anything. Control characters in names are
shown as escapes.

## Quality

A clean run has no warnings. Otherwise there is a line, with its cure, for each of these:

- a note from an earlier stage, such as "user mode only"
- input that is incomplete
- a command that failed, unless Ctrl-C or *--duration* stopped it
- lost samples or mappings; those that the kernel dropped before its ring, from 1% up
- throttling
- unnamed samples, from 1% up, with the three files that cost most
- cut stacks, from 1% up

They are part of a table's heading, and follow a listing. In other formats, and with *--no-header*,
they go to standard error. A flame graph and a pprof profile also carry them.

## Stacks

*--folded*, *--flame* and *--pprof* read named samples, or a histogram with the key *stack*. All
sections are added up, but events never are. A stack's weight is the sum of its periods.

Stacks stand on labels: the *comm* of a sample, or the keys of a histogram other than *stack*, *dso*
and *sym*. *-F* names other columns, and *-F stack* none; an empty label is left out. A frame with no name is called by its
file, as in *[libc.so.6]*.

From *pmu-diff -s stack*, *--flame* draws a differential graph. Widths are those of the new
profile. A frame is red where its weight grew and blue where it shrank, most strongly from a
doubling or a halving. *--folded* gives two weights, the baseline's first.

## The name fmt

Under the name *fmt*, the program hands its arguments and its input, unchanged, to the next *fmt* on
*PATH*, unless the input starts as a record stream or an option is one that only it knows. The first
file decides; a terminal is never a stream. *--help* and *--version* are its own.

Empty input is thus an error for *pmu-fmt* only. Use that name in scripts and in cron.

# OPTIONS

*-H*, *--hierarchy*
	Nest the rows of a histogram under the subtotals of their keys, in the order of *histo -s*.
	A subtotal includes the rows that a limit has hidden.

*-F*, *--fields* _LIST_
	Show these columns, in this order, in place of those of *histo -F*. Keys that are not named
	are appended. With a leading *+*, add them to the default. perf's *overhead_children*,
	*sample* and *symbol* stand for *children*, *samples* and *sym*.

*-n*, *--show-nr-samples*
	Add the number of samples. With *--folded* and *--flame*, weigh by it.

*--show-total-period*
	Add the sum of the periods.

*-w*, *--column-widths* _LIST_
	The widths of the first columns. Longer text is cut, but a number never is. 0 is no limit.

*--no-header*
	Write only the rows.

*-x*, *--field-separator* _SEP_
	Write a row of column names, and then every column of every record, quoted as RFC 4180 says.
	_SEP_ is any string; *\\t* is a TAB. Text that starts with one of *= + - @ '* gets a *'* in
	front, so that no spreadsheet runs it; *histo*(1) takes that off again. Sections with the
	same columns share one header.

*--no-guard*
	Add no such *'*: for databases.

*--json*
	Write an object for each record, one on each line. Numbers are numbers, addresses are strings
	and an empty value is *null*. A byte that is not UTF-8 becomes the text *\\xHH*.

*--folded*
	Write each distinct stack once, sorted: its frames joined by *;*, a blank and its weight.
	With several events, each line starts with its own.

*--flame*
	Draw a flame graph for each event, in one SVG that needs no other file. User, kernel, JIT and
	inlined frames have their own colours. In a browser, point at a frame for its figures and
	click it to zoom. */* searches for a name or, if none holds that text, a regular expression;
	Escape resets. Frames below 0.01% are left out.

*--reverse*
	With *--folded* and *--flame*, start each stack at the sampled function, so that its callers
	merge.

*--pprof*
	Write a gzipped profile for pprof, Parca or Pyroscope. Labels become tags, and samples with
	no stacks will do. Each event has the sample types _EVENT_ and _EVENT_*\_samples*; alone, the
	second is *samples*, and the first is *cpu* for a clock.

*--from* *csv*|*tsv*
	Read files of this kind, which start with a row of names, as *histo*(1) does. The separator
	of CSV is found from that row.

*-h*, *--help*
	Print the options.

*--version*
	Print the version.

# COLUMNS

Any columns are read. Stacks need *stack*, and use *event*, *period* and *samples* where they exist.

*-x* and *--json* write values with their escapes undone, except for *stack* and *args*, which a
reader must split before it unescapes them. So do the names in *--folded* stay escaped, and those in
*-x* at a terminal.

# EXIT STATUS

0 on success, 1 on failure or incomplete input, 2 on bad usage. After an *#error* line it is that
line's status, so a pipeline fails without *pipefail*. A profiled command that fails is only a
warning.

# EXAMPLES

Time by library, and by function within each:

```
pmu-sample -- make | symbolize | histo -s dso,sym --percent-limit 1 | fmt -H
```

A flame graph:

```
pmu-sample -g -- make | symbolize | fmt --flame > make.svg
```

The same profile in pprof:

```
pmu-sample -g -- make | symbolize | fmt --pprof > make.pb.gz
go tool pprof -top make.pb.gz
```

The hottest function, for a script:

```
histo -s sym --no-children -E 1 named.samples | pmu-fmt --json | jq -r .sym
```

# SEE ALSO

*pmupipe*(5), *histo*(1), *pmu-diff*(1), *symbolize*(1), *fmt*(1)
