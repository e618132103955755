pmu-annotate(1)

# NAME

pmu-annotate - spread a function's samples over its instructions or its source lines

# SYNOPSIS

*pmu-annotate* [_OPTION_]... [_SYMBOL_] [_FILE_]...

# DESCRIPTION

*pmu-annotate* reads the samples that *symbolize*(1) has named, from the files or from standard
input. It writes a record for each instruction of one function, which *pmu-fmt*(1) shows as a
listing with the source interleaved. A function's samples and period are those of its row in
*histo -s dso,sym*; callers' time is not included.

_SYMBOL_ is a name as *histo*(1) shows it. Every sampled function of that name is annotated, the
hottest first, and _helper_ stands for _helper@a.c_ too. The first operand is taken as a _FILE_ if
it is *-*, a FIFO or a record stream. With no _SYMBOL_, the function is the hottest by the first
event. Each event gets its own block of records.

The code comes from the file that was sampled. One that has changed since is refused, by its build
id or its stamp. Generated code, kernel modules, and the kernel when no image of it is found, have
no such file: they give way to the next function, with a note.

A sample lands some instructions after its cause unless the event is precise (*:pp*), so read a hot
instruction together with those before it.

## Disassemblers

LLVM (version 12 or later) and capstone are loaded as libraries if they are installed; *objdump*(1)
is run. One that is absent, that lacks the style of *-M*, or that cannot decode the whole function,
yields to the next. If none decodes all of it, the one that comes closest serves, and the rest is
shown as *(bad)*. The libraries decode x86-64 and arm64 on either machine; other machines' code
needs an objdump that knows them.

# OPTIONS

*-s*, *--symbol* _SYMBOL_
	The function to annotate. All operands are then files.

*-d*, *--dsos* _LIST_
	Consider only functions of these files, separated by commas.

*--percent-limit* _PCT_
	Annotate every function that has at least this share of an event. 0 is all of them.

*--lines*
	Write a record for each source line of the function. The cost of inlined code goes to the
	line of its call. Needs debug info.

*--source*, *--no-source*
	Whether to give source lines and their text. The default is to give them.

*--asm-raw*
	Add the column *bytes*.

*-M*, *--disassembler-style* _STYLE_
	*att* (the default on x86-64), *intel*, or anything else that *objdump -M* takes.

*--disassemblers* _LIST_
	Which of *llvm*, *capstone* and *objdump* to try, in order. The default is
	*PMUPIPE_DISASSEMBLERS* from the environment, or else all three in that order.

*--objdump* _PATH_
	Run this program, GNU's or LLVM's, as objdump. Without *--disassemblers*, no other is tried.

*--prefix* _DIR_
	Put _DIR_ before the paths of source files.

*--prefix-strip* _N_
	With *--prefix*: first take _N_ folders off the front of each path.

*-k*, *--vmlinux* _FILE_
	Take the kernel's code from this image, which must be the build that was sampled. Without it,
	the image is sought by build id among the debug files. It shows the code as it was before the
	kernel patched itself at boot.

*--symfs* _DIR_
	Look for the profiled files under _DIR_.

*--debug-dir* _DIR_
	Look for debug files in _DIR_ too. May be repeated.

*-i*, *--input* _FILE_
	Read _FILE_, as an operand does.

*-v*, *--verbose*
	Say on standard error which disassembler served, and why those before it did not.

*-h*, *--help*
	Print a summary of the options.

*--version*
	Print the version.

# COLUMNS

It reads *pid event period mode ip dso sym symoff*, and the lines about mappings. Where there is a
column *samples*, a record counts as that many.

It writes a *table* with these columns. Those marked (i) are absent with *--lines*.

*share*
	The percentage of the function's period.

*samples*, *period*, *event*, *dso*, *sym*
	As in *histo*(1).

*address*, *symoff* (i)
	The instruction's ELF address, and its offset in the function.

*text* (i)
	The instruction.

*target* (i)
	Where a direct call or jump goes, such as *puts@plt* or *work+0x20*.

*bytes* (i)
	With *--asm-raw*, the instruction's bytes.

*srcline*
	_file_*:*_line_, as *symbolize --srcline* gives it; empty if it is not known.

*inlined* (i)
	The innermost inlined function, if any.

*source*
	The line's text; empty if the file is not found. A note warns of a source file that is newer
	than the binary.

The table has two lines of its own, besides the quality lines of the samples:

*#annotate* by
	In the header: _by_ is *instruction* or *line*.

*#function* event dso sym path samples period overhead disassembler
	Opens a block. _overhead_ is the function's percentage of the event.

# EXIT STATUS

0 on success; 1 if no such function has samples, or if its file is missing or has changed; 2 on
bad usage. An earlier stage's failure is passed on.

# EXAMPLES

The hottest function of a command:

```
pmu-sample -- gzip -k big | symbolize | pmu-annotate | fmt
```

The ten dearest lines of one function, from a saved run:

```
symbolize run | pmu-annotate --lines deflate | histo -s srcline,source -E 10 | fmt
```

Sources that were built in /build/app and are now in ~/app:

```
symbolize run | pmu-annotate --prefix ~/app --prefix-strip 2 -M intel | fmt
```

# SEE ALSO

*symbolize*(1), *histo*(1), *pmu-fmt*(1), *pmupipe*(5)
