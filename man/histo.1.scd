histo(1)

# NAME

histo - add up records by any keys

# SYNOPSIS

*histo* [_OPTION_...] [_FILE_...]

# DESCRIPTION

*histo* reads the files, or standard input, adds up the period of the records that agree in their
keys, and writes a histogram for *pmu-fmt*(1) to show. Each event has its own total and its own
rows. The heaviest row comes first; ties go by the keys, numbers by value and text by bytes. Sums
are exact, whatever their size and the order of the input.

It reads four kinds of input, which can be mixed if each has the keys:

Samples
	From *symbolize*(1). The default keys are *comm,dso,sym*, or *trace* if all events are
	tracepoints.

Histograms
	See *MERGING*. The default keys are the histogram's own.

Counts and tables
	Counts are added up by event, with *count* as the weight. A table is weighed by *period* if
	it has that column, and otherwise each record weighs 1.

CSV and TSV
	A table with a header row; see *CSV*.

# KEYS

Any column is a key. *event* always is one, *symbol* means *sym*, and these are made from others:

*time*
	The start of the sample's step of *--time-quantum*. As the first key, *time* or *date* puts
	the rows in time order.

*date*
	The day, in UTC.

*host*, *socket*
	From the source's *#host* and *#cpu* lines.

*parent*
	The innermost function of the stack that matches *--parent*, or *[other]*.

*local_weight*
	The same as *weight*: the cost of one sample. *--weight weight* gives the sum.

*overhead*, *period*, *sample* and *overhead_children* are no keys: the first of them in *-s*, or
else in *-F*, orders the rows.

## Fields of tracepoints

A field is a key as [_EVENT_*.*]_FIELD_[*/raw*]. _EVENT_ is a full name (*sched:sched_switch*), a part
of one that no other has (*switch*), or a number from *%1*. Without it, the key applies to every event
that has the field, unless a column has that name, as *pid* and *comm* do. Values are as the print
format shows them, or with */raw* the number. Other events have the value *N/A*.

A star, or *trace_fields*, stands for all fields, and _EVENT_ with a point and a star for those of one
event. After *symbolize --raw-trace*, *trace_fields* is the default in place of *trace*.

## Branches

With *-b*, or with one of these keys, each taken branch is a record of weight 1. *dso*, *sym* and
their filters are then about where it went.

*dso_from*, *sym_from*, *srcline_from*, *dso_to*, *sym_to*, *srcline_to*
	Its ends. *symbol_from* and *symbol_to* are the same as the short forms.

*mispredict*, *in_tx*, *abort*
	*Y* or *N*. *mispredict* is *N/A* if the hardware did not say.

*cycles*, *weight*, *local_weight*
	The cycles since the branch before it, or 0 if the hardware did not say.

In samples with no column *branches*, the keys in the first two groups and *cycles* are *N/A*.

# OPTIONS

*-s*, *--sort* _KEYS_
	Add up by these keys, separated by commas. With a leading *+* they follow the default.

*-F*, *--fields* _FIELDS_
	The columns for *fmt* to show, in this order. The keys among them are added to those of
	*-s*, or stand in for the default. With a leading *+* they follow the default.

*--weight* _COLUMN_
	Add up this column, field of a tracepoint or *cycles* of a branch in place of *period*. It may
	hold decimals, of which nine count, but no negative number. A record without a value weighs
	nothing, and a note says so.

*--time-quantum* _TIME_
	The step of the key *time*, such as *2s* or *500us*. The default for samples is *100ms*.

*--separator* _CHAR_
	The separator of CSV input, where it is none of those that *histo* finds. *\\t* is a TAB.

*-b*, *--branch-stack*
	Count branches. The default keys are *comm,dso_from,sym_from,sym_to,cycles*.

*--mem-mode*
	The same as *--weight weight*, with the default keys
	*local_weight,mem,sym,dso,symbol_daddr,dso_daddr,snoop,tlb,locked*.

*-d*, *--delay* _SECONDS_
	Write a histogram this often, and one at the end; *fmt* redraws them in place at a terminal.
	After each, all weights lose an eighth, and what has faded to a sixty-fourth of a sample is
	forgotten. Losses are counted from the start. The line *#refresh* in the input ends an
	interval at once, and with _quiet=1_ does so without a histogram. With *-d 0* only such
	lines do.

*-z*, *--zero*
	With *-d*: forget everything after each histogram.

*--group*
	Ask *fmt* to show the events side by side. A line is hidden only if it is under the limits
	for every event.

*--group-sort-idx* _N_
	The same, ordered by event _N_, counted from 0.

## Limits

They hide rows, and change no total or subtotal.

*--percent-limit* _PCT_
	Hide rows under this share, which is that of the children where there are any.

*-E*, *--entries* _N_
	Show at most _N_ rows of each event. 0 is no limit.

*-f*, *--count-filter* _N_
	Hide rows of fewer than _N_ samples of their own.

## Filters

A record counts if it passes them all. One that is given twice passes what either does. The totals
say how much was filtered.

*-c*, *--comms* _NAMES_, *--dsos* _NAMES_, *-S*, *--symbols* _NAMES_
	Only these commands, files or functions. Names are separated by commas and may hold commas
	too. *file://*_PATH_ in the list stands for a file with one name on each line.

*--pid* _LIST_, *--tid* _LIST_
	Only these processes or threads.

*-C*, *--cpu* _LIST_
	Only these CPUs, as in *0,2-3*.

*--time* _START_,_STOP_
	Only samples from _START_ to _STOP_, both included, in seconds as the *time* column has
	them. Either may be left out, and several ranges may follow each other with spaces between.

*-K*, *--hide_kernel_symbols*, *--hide-kernel-symbols*
	Leave out the kernel.

*-U*, *--hide_user_symbols*, *--hide-user-symbols*
	Leave out user code.

*--percentage* *absolute*|*relative*
	Shares are of all the input (the default), or of what passed the filters.

With children, *--dsos*, *--symbols*, *-K* and *-U* choose rows: a function that passes keeps the
children that do not, and a relative share is of all samples that count for any row.

## Windows

Samples outside the windows are not counted at all, not even as filtered. An event is named as it is
for a field. Each section starts anew.

*--switch-on* _EVENT_
	Count only from this event on.

*--switch-off* _EVENT_
	Stop counting at this event, until the other comes again. One event may be both.

*--show-on-off-events*
	Report the two events too.

## Stacks

Patterns are extended regular expressions, matched against function names.

*--children*, *--no-children*
	Whether to give each row the share of the samples that have it anywhere in their stack, and
	to order by that. A sample counts once for a row or a subtotal, however deep it recurses.
	Children are on where the input has stacks, unless *stack* is a key or a key is not known
	for callers: *ip*, *symoff*, *srcfile*, *vaddr*, *build_id*, *symbol_iaddr*.

*-g*, *--graph*
	Give each row a call graph. A row's own samples show their whole stack, and its children
	theirs from the row's function on.

*--call-graph* _SPEC_
	The same, with any of these, separated by commas and in any order. The first of each is the
	default.

	- *graph* (shares of the event), *fractal* (shares of the parent node), *flat* or *folded*
	  (whole chains), or *none*.
	- A threshold in percent (0.5) and, as a second number, the most chains under one row.
	- *caller* (from callers down; the default with children) or *callee* (the default without).
	- *function*, or *address* or *srcline*, which both keep apart the calls from different
	  source lines and need *symbolize --srcline*.
	- *percent*, *period* or *count*: the figure to show.
	- *branch*, which is *--branch-history*.

*--branch-history*
	A call graph in which both ends of each of a sample's branches stand between the sampled frame
	and its callers. Where a branch was taken, it gives the share predicted, the aborts and the mean
	cycles. The graph is by *address*, there are no children, and the default keys are
	*srcline,sym,dso*, or the last two without *symbolize --srcline*.

*-p*, *--parent* _REGEX_
	Add the key *parent*, with this pattern. With only *-s parent*, the pattern matches system
	calls and page faults.

*-x*, *--exclude-other*
	Only samples that have a parent.

*--ignore-callees* _REGEX_
	Cut each stack after the outermost function that matches, which then gets the sample.

*--focus* _REGEX_, *--ignore* _REGEX_
	Only the stacks with, or without, a function that matches.

*--max-stack* _N_
	Use only the _N_ innermost frames, and mark the cut with *[truncated]*. 0 ignores stacks.

*-h*, *--help*; *--version*
	Print the options, or the version.

# MERGING

*histo* over the histograms of parts gives what it gives over the whole, by the same keys or fewer,
in any number of steps. Two things cannot be merged exactly, and get a note:

- Rows that a limit or another program removed. They still count for the totals.
- Children. The column is left out, or with *--children* the input is refused. To keep children
  and call graphs, make the parts with *-s +stack* and name the keys in the last step.

A histogram from one machine has the key *host* even if it was not made by it. Times merge into
any multiple of their step.

# CSV

A file that is no record stream is read as CSV with a header row, as RFC 4180 and spreadsheets
write it. The separator is the comma, semicolon, TAB or bar that the header has most of. Column
names are put in lower case, with *\_* for spaces. A byte-order mark, empty rows and columns, spaces
around a cell that is not quoted, repeats of the header and the date lines of *pmu-count --append* are
ignored. The *'* that *fmt -x* puts
before a cell that starts with one of *= + - @ '* is removed.

Decimal commas, thousands separators, a title above the header, a row of totals and UTF-16 are refused
with a message. So is a weight such as *1.200* in a file with semicolons, or in one with TABs where
others have no point, unless *--separator* is given.

With the columns *samples* and *period*, the rows are taken for those of a histogram, so that the
output of *fmt -x,* can be read back. CSV has no totals: rows that a limit hid are gone for good.

# COLUMNS

*overhead*
	The row's period, as a percentage of its event's.

*samples*, *period*
	The number of its records, and the sum of their weights. *period* has the type *real* if a
	sum has decimals or is too large for an *int*.

*event*, then each key
	*event* is empty for input without one.

*overhead_sys*, *overhead_us*
	The parts of *overhead* in the kernel and in user code; empty for input without modes.

*children*
	See *--children*.

# METADATA

Beside the lines in *pmupipe*(5), a histogram has these. Those from *#view* to *#callgraph*
come before *#fields*. A key is left out where it does not apply.

*#view* fields group sort_event weight counted percentage quantum delay
	How to show the histogram. _fields_ is the argument of *-F*. _group=1_ asks for the events
	side by side: first the rows of _sort_event_ in their order, then the other rows as they
	come. _weight_ names the column that *period* adds up, if that is not *period*;
	with _counted=1_ each record weighed 1. _quantum_ is the step of the key *time*.
	_percentage_ is *absolute* or *relative*, and is there when something is filtered. _delay_
	is that of *-d*, and says that later sections replace this one.

*#filter* option value
	One for each filter, as in _option=--dsos_ _value=libc.so.6_.

*#limit* percent entries count
	The values of *--percent-limit*, *-E* and *-f*.

*#callgraph* mode order key value
	Rows have call graphs. _mode_ is *graph*, *fractal*, *flat* or *folded*; _order_ is *caller*
	or *callee*; _key_ is *function*, *address* or *srcline*; _value_, the figure to show, is
	*percent*, *period* or *count*.

*#comm* pid name, *#comm* tid name
	The last name of a process or thread, where *pid* or *tid* is a key. With
	*host* as a key, the line has _host_ too. _thread=1_ says that the main thread had no
	samples, so that the name is another thread's.

*#total* ... rows hidden_rows hidden_samples hidden_period filtered_samples filtered_period mode
	At depth 0, _samples_ and _period_ are what passed the filters, and the _filtered_ keys what
	did not. _rows_ is the number of rows before any limit, and the _hidden_ keys say what the
	limits left out. Deeper subtotals come depth first, in report order, and have _hidden=1_
	when below a limit. _mode_ is as in *#row*.

*#row* event key1 ... sys us mode
	More about the record just before it. It repeats that record's keys, so that it can be
	ignored, with its call graph, when a filter has removed the record. _sys_ and _us_ are the
	exact periods of a row that has more than one mode. _mode=k_ marks a kernel function that has
	children but no samples of its own.

*#call* depth share samples period branches predicted aborts cycles frame
	In the modes *graph* and *fractal*: a node of the call graph of the last *#row*. Nodes come
	depth first, the heaviest first, from _depth=1_. _frame_ is spelt as in a stack. _share_ is
	a percentage of the event's total (*graph*), or of the node's parent or row (*fractal*).
	In a branch history, _branches_ were taken from the node: _predicted_ percent of them as the
	processor expected, _aborts_ out of a transaction, and after _cycles_ on average.

*#chain* share samples period stack
	In the modes *flat* and *folded*: one whole chain of the last *#row*, the heaviest first.
	_stack_ is spelt as a stack, but runs in the _order_ of *#callgraph*.

The quality lines are added up: there is one *#lost* for each event and cause, one *#throttle* for
each event, one *#unnamed* for each dso and cause, one *#truncated* for each cause, and each *#note* once. *#end*
has the sum of the durations and the first _status_ that is not 0. Each *#host* and *#event* comes
once, and *#run* if there was only one.

# EXIT STATUS

0 on success; 1 for malformed, empty or incomplete input; 2 for bad usage, which includes a key that
the input lacks; or the status of an earlier stage that failed.

# EXAMPLES

The hot functions of a command:

```
pmu-sample -- make | symbolize | histo -s dso,sym --percent-limit 1 | fmt
```

Who calls malloc:

```
pmu-sample -g -- make | symbolize | histo -S malloc --call-graph callee | fmt
```

The three hottest functions of one thread, for a spreadsheet:

```
histo --tid 812 -s sym --no-children -E 3 --percentage relative run.samples | fmt -x,
```

A live table, and who allocates how much kernel memory:

```
sudo pmu-sample -a | symbolize | histo -d 2 -E 20 | fmt
sudo pmu-sample -e kmem:kmalloc -- make | symbolize | histo -s call_site --weight bytes_req | fmt
```

Any CSV file:

```
histo -s customer --weight bytes traffic.csv | fmt --show-total-period
```

# SEE ALSO

*pmupipe*(5), *symbolize*(1), *pmu-fmt*(1), *pmu-diff*(1)
