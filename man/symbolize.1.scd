symbolize(1)

# NAME

symbolize - name the addresses in a stream of samples

# SYNOPSIS

*symbolize* [_option_]... [_file_]...

# DESCRIPTION

*symbolize* reads samples from the files, or from standard input, and writes them with the file
and the function of each address. Stacks are named frame by frame, with their inlined functions
wherever there is debug info. The output gives the same report on any machine.

Metadata, other columns, other kinds of stream and samples that have names already pass unchanged.

A name is never taken from another build, nor from a neighbouring function. What is left without
one is counted in *#unnamed* lines, with the cause and the cure, and cut stacks in a *#truncated*
line. Reports show both.

## Where names come from

For an address in a file, the first of these that has a name:

. The stream's *#sym* lines. The source writes them for the vDSO and for files that are deleted,
  private or inside a container.
. The file's symbol table, or that of its debug file. Without either, its exported symbols and its
  MiniDebugInfo.
. Its *.eh_frame*, which gives the bounds of a function but no name.

The file is the one at the mapped path, if it has the recorded build id or stamp. Otherwise it is
sought by build id, in the debug folders and in perf's cache, _~/.debug_. Its debug file is sought
by build id in the same places, and then by debuglink: beside the file, in _.debug_ there, and in
the debug folders. These are the ones given with *--debug-dir*, and _/usr/lib/debug_.

For an address in the kernel: *--vmlinux*, *--kallsyms*, the stream's *#sym* lines, a vmlinux of the
recorded build, and the copy of kallsyms in perf's cache. The vmlinux is sought by build id, in
_/usr/lib/debug_, in _/boot_ and in _/lib/modules/RELEASE/build_.

JIT code is named by the stream alone. *symbolize* never reads _/proc/kallsyms_ or a perf map file
on its own, since by now they may describe something else. The code of guests is never named.

## How names are spelt

*malloc*
	Of several names for one address, the public one; without its version.

*std::vector<int>::push_back*
	C++ and Rust names are demangled, without parameter lists or hashes.

*helper@a.c*
	A static function whose name occurs twice in its binary. If the source files have one name too,
	the second is *helper@a.c#2*.

*puts@plt*
	The stub through which a function in another file is called.

*0x1a2b0@9f2c41aa*
	A function with no name: its ELF address, and the start of its build id.

*[unknown]*
	No function is known to be there.

## Names that come late

When a file vanishes during a run, or a JIT writes its map at exit, the names follow the samples
that need them. *symbolize* then reads ahead. What it takes from a pipe waits in an unlinked file in
*$TMPDIR*, or _/tmp_.

For a missing file, a stored stream is read to the end of its section. A live stream is held up for
about a second, or three if it comes from another machine. For a JIT, it is held up until that
process ends.

# OPTIONS

*--params*
	Keep the parameter lists of C++ functions, so that overloads stay apart.

*--no-demangle*
	Leave C++ and Rust names as the linker has them.

*--demangle-kernel*
	Demangle the kernel's names too.

*--ids*
	Add the columns *build_id* and *vaddr*.

*--max-stack* _N_
	Keep the _N_ innermost frames, inlined ones included, and put *[truncated]* before a stack
	that this cuts. 0 drops the *stack* column before any work is spent on it. The default is the
	stream's limit, 4096.

*--no-inline*
	Do not add inlined functions to stacks. Without *--srcline*, no DWARF is then read, as in any
	run on samples that have no stacks.

*--srcline*
	Add the columns *srcline* and *srcfile*, and a location to each frame that is named.

*--full-source-path*
	With *--srcline*, give whole paths, so that source files of one name stay apart.

*--addr2line* _PATH_
	Ask this program for lines and inlined functions, instead of reading DWARF in process. One
	copy runs for each file.

*--raw-trace*
	Show a tracepoint by its fields, with neither its print format nor a plugin. The line *#trace*
	*raw=1* before *#fields* tells *histo*(1) so.

*--symfs* _DIR_
	Look for the profiled files, and for _/usr/lib/debug_, under _DIR_. A file outside it is used
	only if it has the recorded build id.

*--debug-dir* _DIR_
	Look in _DIR_ before _/usr/lib/debug_: under _.build-id_, under the binary's own path, and at
	the top. There, a file with the same build id may also be the binary before it was stripped,
	or have its name and *.debug* or *.dbg*. It may be repeated.

*--debuginfod*[=_URLS_]
	Fetch missing binaries and debug files from these servers, or from those in
	*$DEBUGINFOD_URLS*. This tells them which builds were profiled. Without the option, nothing
	touches the network. It needs libdebuginfod.

*-k*, *--vmlinux* _FILE_
	Take the kernel's names and debug info from this image, moved to where the stream says that
	the kernel was. One of another build is not used, with a warning.

*--ignore-vmlinux*
	Do not look for an image of the kernel.

*--kallsyms* _FILE_
	Take the kernel's names from this copy of _/proc/kallsyms_, or _System.map_. It has no build
	id, so it is trusted. One from another boot is moved to fit, and its modules are left out.

*-D*, *--dump-symtab*
	In place of the samples, write the symbol tables that they use, as a table.

*-h*, *--help*, *--version*
	Print the options, or the version.

# COLUMNS

It reads *pid* and *ip*, and *time*, *tid*, *mode* and *stack* where they exist. After *ip* it adds:

*dso*
	The file's base name, *[kernel.kallsyms]*, a module in brackets, *[vdso]*, *[jit]* for code in
	anonymous memory, or *[unknown]*.

*sym*
	The real function, never one that was inlined into it.

*symoff*
	The address's distance from the start of the function; empty if there is none.

Options add these at the end:

*srcline*
	The address's _file_*:*_line_, or else _sym+symoff_.

*srcfile*
	The source file of the real function, not the header of what was inlined; or *[unknown]*.

*build_id*, *vaddr*
	The file's build id, and the address as *objdump*(1) and *addr2line*(1) know it. Each is empty
	where it is not known.

Where the samples have an *addr* column, it adds these at the end too:

*dso_daddr*
	What is mapped at the data address: a file's base name, *[anon]*, *[heap]*, *[stack]*,
	*[kernel.kallsyms]* or *[unknown]*. Empty for a sample with no data address.

*symbol_daddr*
	The variable or function there, as _sym+offset_; or else the address.

*symbol_iaddr*
	The sampled instruction, as _sym+symoff_; or else its address.

In *branches*, each branch becomes eight parts joined by *`*, escaped as those of a frame are:

	_dso_*`*_sym_*`*_location_*`*_dso_*`*_sym_*`*_location_*`*_flags_*`*_cycles_

The first three are where it came from, and the next three where it went. _flags_ and _cycles_ are
as in the raw branch. A _location_ is _file_*:*_line_ with *--srcline*, if that is known; or else
_sym+offset_; or else the address.

*payload* is replaced by these, which are empty for events that are not tracepoints:

*trace*
	The event as its print format, or a plugin of libtraceevent, shows it. With *--raw-trace*, or
	if the format cannot be printed, its fields as _name_*=*_value_, joined by spaces. Plugins
	show what they show in perf; that of *sched_switch* has its own letters for states, and *args*
	has the kernel's.

*args*
	Its own fields as _name_*=*_value_, joined by *;*. A value is as the print format shows it,
	as in *gfp_flags=GFP_KERNEL|\_\_GFP_ZERO*. Where that is not the plain decimal number,
	_name_*/raw=*_number_ follows. Values are escaped as the parts of a frame are: split first, then
	unescape once.

*--dump-symtab* writes *dso start size sym build_id origin*. _origin_ is the file that was read, or
*stream*. _start_ is the ELF address in a file (its offset, if the stream gives no address), and
the address at run time for JIT code and kallsyms.

# EXIT STATUS

0 on success, even if some samples have no name; 1 on failure or incomplete input; 2 on bad usage.
The status of an earlier stage's *#error* is passed on.

# EXAMPLES

The hottest functions of a command:

```
pmu-sample -- gzip -k big | symbolize | histo -s dso,sym | fmt
```

Its hottest source lines:

```
pmu-sample -- ./solver | symbolize --srcline | histo -s sym,srcline | fmt
```

Keep a profile that needs none of the binaries later:

```
pmu-sample -a --duration 10 | symbolize | zstd >profile.zst
```

Name a raw stream from another machine, whose files are mounted here:

```
symbolize --symfs /mnt/web1 web1.raw | histo | fmt
```

# SEE ALSO

*pmu-sample*(1), *pmu-import*(1), *histo*(1), *pmu-fmt*(1), *pmupipe*(5)
