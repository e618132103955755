pmu-list(1)

# NAME

pmu-list - list the events of this machine

# SYNOPSIS

*pmu-list* [_OPTION_...] [_KIND_|_GLOB_...]

# DESCRIPTION

Writes a table in the format of *pmupipe*(5), with a row for each event that has a name. Each name
can be given to *-e* as it stands; see *pmupipe-events*(7), also for the raw codes, breakpoints and
probes that no list can hold.

An operand is a kind, or else a glob for names and aliases. Case does not matter in a glob, and one
without *\**, *?* or *[* matches any part of a name. A row must have one of the kinds and match one of
the globs.

# OPTIONS

*-k*, *--kind* _LIST_
	Only these kinds: *hardware* (hw), *software* (sw), *cache* (hwcache), *tool*, *pmu*, *hwmon*,
	*vendor* (pfm), *tracepoint*.

*-u*, *--usable*
	Only the events that this user can open.

*-d*, *--details*
	Describe each tracepoint by its fields. Reading them takes longer than all the rest.

*-h*, *--help*
	Print the options.

*--version*
	Print the version.

# COLUMNS

*name*, *kind*, *pmu*, *unit*
	The unit is empty for plain occurrences.

*description*
	For a PMU's named event, its terms. For a tracepoint, with *--details*, the fields that *--filter* can use.

*usable*
	*yes* or *no*: whether this user can open it, found by trying. For tracepoints, which are slow
	to close, a software event that needs the same rights is tried.

*reason*
	What stands in the way: *user mode only*, *needs privilege*, *not supported* or *needs more
	terms*.

*alias*
	Another name for it.

# EXIT STATUS

0, also when nothing matches. 1 if a kind that was asked for cannot be listed: tracepoints need access
to tracefs, and vendor events need libpfm4. With no kind given, that is a *#note* instead. 2 for bad
usage.

# EXAMPLES

```
pmu-list --usable hardware software | fmt
sudo pmu-list --details 'sched:*' | fmt
pmu-list | histo -s kind,usable | fmt
```

# SEE ALSO

*pmupipe-events*(7), *pmu-count*(1), *pmu-sample*(1), *pmu-fmt*(1)
