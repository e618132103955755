pmu-top(1)

# NAME

pmu-top - show where the time goes, live

# SYNOPSIS

*pmu-top* [_OPTION_]... [[*--*] _COMMAND_ [_ARG_]...]

# DESCRIPTION

*pmu-top* runs *pmu-sample*(1), *symbolize*(1) and *histo*(1), and shows their table as it changes.
It adds nothing up itself, so its figures are the pipeline's. With no target it watches the whole
system.

If standard input is a pipe or a file, and there is neither a command nor an option of the sampler,
it reads samples from there, named or not. A file is shown whole. When the samples end, the last
table stays until you quit.

The header has the samples a second and the shares of kernel and user samples, all of the last
interval; the samples lost since the start; and the warnings of *pmu-fmt*(1). The first table comes
after 200 ms. At each refresh, earlier samples fade as in *histo -d*.

A key that changes a filter shows the same moment again, added up anew from the samples that are
kept: those of the last 32 refreshes, or fewer if they exceed 256 MiB, or 8 MiB compressed. An
annotation is of the same samples, and does not fade. A *--switch-on* event that is older than
these is forgotten then.

Where standard output is no terminal there are no keys, and each table follows the last. At a
terminal, messages and a command's output wait until the end.

# KEYS

*d*, *e*, *f*
	Ask for the delay, the number of rows and the count filter.

*E*, Tab
	Show the next event.

*K*, *U*
	Hide or show the kernel, and user code.

*z*
	Zero the history at each refresh, or let it fade.

*s*, *S*
	Annotate a function, by default the selected one, from its hottest instruction; go back to
	the table.

*F*
	Ask for the share below which an annotation leaves instructions out.

Up, Down, Page Up, Page Down, Home, End
	Move the cursor, which then stays with its row.

Right
	Show or hide the row's callers. This needs *-g*.

Enter
	Open the row's menu: annotate it, show its callers, or zoom into its thread or its shared
	object. A thread is the row's *tid*, or else its *pid*, or else its *comm*. Shares in a zoom
	follow *--percentage*.

Left, Escape
	Leave the annotation, or else the last zoom, or else the search.

*/*
	Show only the rows whose keys hold some text, in any letter case.

Space
	Pause, or go on. Samples that arrive in a pause are not counted.

*q*, *Q*, Ctrl-C
	Quit.

Any other key shows this list.

# OPTIONS

*-d*, *--delay* _TIME_
	The seconds between refreshes; 2 by default.

*-E*, *--entries* _N_
	Show at most so many rows.

*-f*, *--count-filter* _N_
	Hide rows of fewer samples.

*-z*, *--zero*
	Show only the last interval.

*-K*, *--hide_kernel_symbols*, *--hide-kernel-symbols*
	Leave out the kernel.

*-U*, *--hide_user_symbols*, *--hide-user-symbols*
	Leave out user code.

*-s*, *--sort* _KEYS_
	Add up by these keys of *histo*(1). A key switches on what it needs of an earlier stage, as
	*srcline* does *symbolize --srcline*.

*--fields* _LIST_
	Show these columns, as *histo -F* does.

*-n*, *--show-nr-samples*
	Add the number of samples.

*--show-total-period*
	Add the sum of the periods.

*-H*, *--hierarchy*
	Nest the rows under the subtotals of their keys.

*-w*, *--column-widths* _LIST_
	The widths of the first columns; 0 is no limit.

*-g*, *--stacks*
	Record stacks, which adds the column *Children* and each row's callers.

*--call-graph* _SPEC_
	The same, in detail: first, optionally, how to record (*fp*, *dwarf*[*,*_BYTES_] or *lbr*), and
	then how to draw, as in *histo --call-graph*. The order is *callee* unless it is named.

*--sym-annotate* _SYMBOL_
	Start with this function's annotation.

*--stdio*
	Have no cursor, show every row's call graph, and leave the last table on the terminal.

*--tui*, *--inherit*
	Undo an earlier *--stdio*, or *--no-inherit*.

*-h*, *--help*
	Print all the options, those of the stages too.

*--version*
	Print the version.

## Options of the stages

The long options of *pmu-sample*(1), *symbolize*(1), *histo*(1) and *pmu-annotate*(1) go to the first
of these that has them, except those that name input and output. *--weight* is that of *histo*.
*--group*, *--max-stack* and the options that find files go to all that have them. For the
default event with no stacks, the rings are of 1 MiB. With
*--overwrite*, each refresh fetches the sampler's newest samples. With *--dump-symtab*, the symbol
tables are printed when sampling ends, in place of the view.

The letters are those of perf top:

```
-a --all-cpus    -C --cpu         -p --pid         -t --tid
-u --uid         -G --cgroup      -i --no-inherit  -e --event
-F --freq        -c --count       -m --mmap-pages  -r --realtime
-b --branch-any  -j --branch-filter                -v --verbose
-k --vmlinux     -D --dump-symtab -M --disassembler-style
```

# COLUMNS

It reads the samples of *pmupipe*(5), and shows the columns of *histo*(1).

# EXIT STATUS

0 after *q*, a signal or the end of the samples; 2 on bad usage; otherwise the status of the stage
that has failed.

# EXAMPLES

The whole system, with callers:

```
sudo pmu-top -g
```

One process, by source line:

```
pmu-top -p "$(pgrep -n postgres)" -s sym,srcline
```

Another machine:

```
ssh web1 'sudo pmu-sample | symbolize' | pmu-top
```

A log of the ten hottest functions of each minute:

```
pmu-top -a -d 60 -z -E 10 >> hot.log
```

# SEE ALSO

*pmu-sample*(1), *symbolize*(1), *histo*(1), *pmu-annotate*(1), *pmu-fmt*(1)
