pmupipe(5)

# NAME

pmupipe - the record stream that the pmupipe tools read and write

# DESCRIPTION

A stream is UTF-8 text with one record on each line and a TAB between fields.
A line that starts with *#* is metadata. Any program that keeps the metadata is a valid stage:

```
awk -F'\\t' '/^#/ || $5 == "solver"' named.samples
```

A stream is one or more sections, so that *cat* joins streams. Each has its own columns and its
own processes. Here is one, with its TABs shown as spaces:

```
#pmupipe  1  samples
#host  name=web1  arch=x86_64  kernel=6.1.0  cpus=2
#event  name=cpu-clock  unit=ns  freq=4000
#fields  time  cpu  pid  tid  comm  event  period  mode  ip
#types  time  int  int  int  text  text  int  text  hex
#mmap  pid=812  start=0x55d0c0a01000  size=0x1d000  offset=0x1000  build_id=9f2c41  path=/usr/bin/gzip
4021.000250113  1  812  812  gzip  cpu-clock  250000  u  0x55d0c0a04883
#end  duration=1.000413872  status=0
```

Tools find columns by name, and pass on the columns, metadata lines and keys that they do not know.
Every prefix that ends at a newline is readable. Writers flush whole lines within 100 ms.
Readers accept CRLF, a byte-order mark and blank lines; any other line that does not fit is an
error that gives its number.

A line has at most 16 MiB, a section 1,024 columns and a stack 4,096 frames.

# VALUES

An empty field means "no value". Numbers never follow the locale.

*int*
	Decimal, of 64 bits.

*hex*
	Starts with *0x*.

*real*
	Decimal, with a point.

*time*
	Seconds, with nine decimals.

*text*
	Any bytes. TAB, newline, carriage return and backslash are written *\\t*, *\\n*, *\\r* and
	*\\\\*. The form *\\xHH*, in lower case, is for each byte of other control characters, of
	the Unicode line separators and direction marks, of whatever is not UTF-8, and for a *#* that
	starts a value. Nothing else is escaped, so equal values have equal spellings.

# METADATA OF ALL KINDS

Except for *#pmupipe*, *#fields*, *#types* and *#keys*, a line holds _key_*=*_value_ pairs, each after a
TAB. A key is left out where its value is not known. A line that starts with *#* and a space is a
comment, such as the *# started on* _DATE_ of *pmu-count --append*.

*#pmupipe* _version_ _kind_
	Starts a section. The version is 1, and any other is refused. The kinds are *samples*,
	*histogram*, *counts* and *table*.

*#fields* _name_...
	The columns, once in a section and before its records. Names are unique.

*#types* _type_...
	Their types, on the next line.

*#host* name arch kernel cpus boot_id
	The machine.

*#cpu* id socket die core node
	One for each CPU.

*#run* clock time utc command
	The clock behind the *time* column (*monotonic* in live samples, *elapsed* in counts), one
	moment on that clock and in UTC, and the source's command line.

*#event* name unit freq period
	One for each event, with either the frequency or the fixed period at which it is sampled.

*#note* text
	Something that bears on the result, such as "user mode only". Reports show it.

*#end* duration status stopped
	Ends a section that is whole. _status_ is the command's, or 128 plus its signal. _stopped_
	says what ended the run early: *duration*, *SIGINT*, *SIGTERM* or *SIGHUP*.

*#error* status tool message
	A stage has failed, and has said why on standard error. Later stages give what they have,
	pass the line on and exit with its status. In place of *#end*, it marks the section as
	incomplete; after it, the result is whole. A stage whose input has neither writes one with
	status 1.

*#refresh* quiet
	In the input of *histo -d*, ends an interval at once; with _quiet=1_, without a histogram.
	*pmu-top*(1) writes it.

# SAMPLES

The columns are *time cpu pid tid comm event period mode ip*. *symbolize*(1) puts *dso sym symoff*
next, as fields 10 to 12. Columns that were asked for, such as *stack*, come after these.

Samples are in time order. _pid_ is the process and _tid_ the thread. _period_ is the sample's
weight, in units of its event. _mode_ is *u* (user), *k* (kernel), *h* (hypervisor), *gu* or *gk*
(guest).

_dso_ is the file's base name, *[kernel.kallsyms]*, a module's name in brackets, *[vdso]*, *[jit]*
or *[unknown]*. _sym_ is the bare name, or *[unknown]*. A function with no name is called by its
start and its build, as in *0x1a2b0@9f2c41aa*, which matches in no other build.

## Stacks

A *stack* runs from the outermost caller to the sampled frame, joined by *;*. One that is known to
be cut starts with the frame *[truncated]*.

A raw frame is an address to look up, followed by *`k* if it is the kernel's. The source has
subtracted 1 from return addresses.

A named frame is _dso_*`*_sym_, then optionally *`*_flags_ (*k* kernel, *j* JIT, *i* inlined) and
*`*_location_. Within these parts *;* and *`* are escaped too: split first, then unescape once.

## Columns that are asked for

*payload*
	A tracepoint's record, as hexadecimal bytes with no *0x*. *symbolize*(1) replaces it with
	*trace* and *args*, by the event's *#format*.

*addr*
	The data address.

*weight*
	The cost that the hardware gives the sample, such as a load's latency.

*mem tlb snoop locked*
	Where a memory access was served, in words.

*transaction*
	The flags of a memory transaction, in words.

*branches*
	The last branches taken, the newest first, joined by *;*. A raw branch is
	_from_*`*_to_*`*_flags_*`*_cycles_, with the flags *m* (mispredicted), *p* (predicted), *x* (in a
	transaction) and *a* (an abort), and *f* and *t* where _from_ and _to_ are the kernel's. The
	hardware's empty entries are left out.

*cgroup*
	The path of the task's control group.

*cgroup_id*
	Its cgroup namespace, as _device_*/*_inode_.

*state*
	For the event *wall-clock*: *running*, *runnable* or *blocked*.

*#format* event system long_size text
	A tracepoint's format file, and the size of a long on its machine.

*#string* address text
	A kernel string that payloads point to.

*#trace* raw
	Before *#fields*, from *symbolize --raw-trace*: _raw=1_ says that the column *trace* lists the
	fields, so that *histo*(1) adds up by those.

## Processes

These lines stand in time order among the samples.

*#mmap* pid start size offset data build_id stamp path
	Code is mapped, in place of whatever was there; with *data=1*, which comes only where there
	is an *addr* column, memory that is not code. A file is identified by _build_id_ or, if
	it has none, by _stamp_: its size, its modification time and a hash of its first and last
	64 KiB, or the word *unknown*, which no file matches. With neither, the path is trusted. Memory
	with no file has the path *//anon*, or the kernel's name for it in brackets.

*#fork* pid parent
	A new process, with a copy of its parent's mappings.

*#exec* pid
	The process has lost all its mappings.

*#exit* pid
	No more samples of the process follow.

## Names

The source writes down the names that a later stage could not look up. Names are not demangled.

*#kernel* build_id anchor address
	The kernel's build, and where the symbol _anchor_ was, from which follows its relocation.

*#kmap* start size dso build_id
	Kernel addresses in this range belong to _dso_. In a section with such lines, those in no
	range belong to *[unknown]*.

*#sym* start size dso name
	A function of the kernel, a module or a BPF program, in place of whatever was there.

*#sym* file start size vaddr source name
	A function of the file with this build id or stamp, at this offset in the file. _source_
	tells apart static functions of one name. _vaddr_ is its ELF address, by which
	one with an empty _name_ is called. The line holds for earlier samples too: when a file
	vanishes during a run, its names follow samples that need them.

*#forget* file
	No process has this file mapped, and its *#sym* lines need not be kept. If it is mapped again,
	its names come anew.

*#sym* pid start size late since name
	JIT code, in place of whatever was there. With *late=1* the line follows the samples that it
	names: those from the time _since_ on, or all if there is none. Of late lines that overlap, the
	last one that holds at a sample's time wins.

*#pending* pid
	The names of this process's JIT code are known only when it ends. They come as late lines
	before its next *#exec* or *#exit*, or before the end of the section.

*#nameless* dso cause
	Why the source has no names for this dso, and the cure.

## Quality

*#lost* event samples by
	So many samples were dropped, by a full *ring*, by the *queue* of a slow reader, or by the
	*kernel* or the hardware before they reached a ring. With _records_ in place of _samples_, they were mappings, forks and names.

*#gap*
	Samples are missing just before this line; *#lost* counts them.

*#throttle* event count
	The kernel paused the event so many times, because its interrupts took too long.

*#unnamed* dso samples of cause
	From *symbolize*(1): so many of all samples have no function name, why, and the cure. Of
	thousands of files, those with the fewest such samples share the _dso_ *[others]*.

*#truncated* stacks of cause
	From *symbolize*(1): so many of all stacks are cut, why, and the cure.

# HISTOGRAMS

The columns are *overhead samples period event*, the other keys under their own names,
*overhead_sys overhead_us* and, with stacks, *children*. Shares are percentages of the event's total
period. Rows come event by event, in report order. The quality lines of the samples are passed on.

*#keys* _name_...
	The keys other than *event*, in the order of the hierarchy.

*#total* event depth samples period overhead overhead_sys overhead_us children hidden key1 ...
	With depth 0, an event's total. With depth _N_, the subtotal of the rows whose first _N_ keys
	are _key1_ to _keyN_, for each depth short of whole rows. All are computed before any limit,
	and come before the event's rows; _hidden_ marks a subtotal that is itself below a limit.

*histo*(1) describes the other keys of *#total*, and these lines: *#view*, *#filter* and *#limit* (how
the histogram was made), *#comm* (the names of tasks), *#row* (more about a record), and *#callgraph*,
*#call* and *#chain* (call graphs).

# COUNTS

The columns start with *time scope cpus event count unit status*, whatever the options; see
*pmu-count*(1). _time_ is in seconds since the start. With *-r*, *#end* also has _runs_.

# TABLES

A table has whatever columns its *#fields* line says. The tools that write tables describe them,
and their own metadata: *pmu-diff*(1) writes *#diff*, *#keys* and *#total*, and *pmu-annotate*(1)
*#annotate* and *#function*.

# SEE ALSO

*pmupipe*(7), *pmu-sample*(1), *pmu-count*(1), *symbolize*(1), *histo*(1), *pmu-fmt*(1)
