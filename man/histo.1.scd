histo(1)

# NAME

histo - add up records by any keys

# METADATA

Beside the lines in *pmupipe*(5), a histogram has these. All but *#total*, *#row*, *#call* and
*#chain* come before *#fields*. A key is left out where it does not apply.

*#view* fields group sort_event weight percentage
	How to show the histogram. _fields_ is the argument of *-F*. _group=1_ asks for the events
	side by side: first the rows of _sort_event_ in their order, then the other rows as they
	come. _weight_ names the column that *period* adds up, if that is not *period*.
	_percentage_ is *absolute* or *relative*, and is there when something is filtered.

*#filter* option value
	One for each filter, as in _option=--dsos_ _value=libc.so.6_.

*#limit* percent entries count
	The values of *--percent-limit*, *-E* and *-f*.

*#comm* pid name, *#comm* tid name
	The last name of a process or thread, where *pid* or *tid* is a key and *comm* is not. With
	*host* as a key, the line has _host_ too. _thread=1_ says that the main thread had no
	samples, so that the name is another thread's.

*#callgraph* mode order key value
	Rows have call graphs. _mode_ is *graph*, *fractal*, *flat* or *folded*; _order_ is *caller*
	or *callee*; _key_ is *function*, *address* or *srcline*; _value_, the figure to show, is
	*percent*, *period* or *count*.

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

*#call* depth share samples period frame
	In the modes *graph* and *fractal*: a node of the call graph of the last *#row*. Nodes come
	depth first, the heaviest first, from _depth=1_. _frame_ is spelt as in a stack. _share_ is
	a percentage of the event's total (*graph*), or of the node's parent or row (*fractal*).

*#chain* share samples period stack
	In the modes *flat* and *folded*: one whole chain of the last *#row*, the heaviest first.
	_stack_ is spelt as a stack, but runs in the _order_ of *#callgraph*.

The quality lines are added up: there is one *#lost* for each event and cause, one *#throttle* for
each event, one *#unnamed* for each dso and cause, one *#truncated*, and each *#note* once. *#end*
has the sum of the durations and the first _status_ that is not 0. Each *#host* and *#event* comes
once, and *#run* if there was only one.

# SEE ALSO

*pmupipe*(5), *pmu-fmt*(1), *pmu-diff*(1)
