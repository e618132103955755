#!/usr/bin/env bats
# The stream that symbolize writes, and the processes that it follows.
# shellcheck disable=SC2016 # backquotes are part of a frame
load helper
load symbolize

setup() {
	enter_scratch
	library a.so alpha beta
	library b.so omega delta
}

@test "dso, sym and symoff are fields 10 to 12, and all else is kept" {
	{
		header note
		line '#custom' key=value
		map 1 a.so
		sample 1 "$(at a.so beta 3)" u hello
		line '#end' status=0
	} >raw
	symbolize raw >named
	same "$(grep -v '^#' named | cut -f10-)" "$(line a.so beta 0x3 hello)"
	same "$(grep '^#types' named | cut -f11-)" "$(line text text hex text)"
	same "$(grep -v '^#[ft]' named | sed 's/\ta.so\tbeta\t0x3//')" "$(grep -v '^#[ft]' raw)"
}

@test "columns are found by name, wherever they are" {
	{
		line '#pmupipe' 1 samples
		line '#fields' stack ip pid
		line '#types' text hex int
		map 1 a.so
		line "$(at a.so alpha)" "$(at a.so alpha)" 1
		echo '#end'
	} >raw
	same "$(symbolize raw | columns stack sym pid)" 'a.so`alpha alpha 1'
}

@test "named input and other kinds of stream pass unchanged" {
	{ header stack && map 1 a.so && sample 1 0x5 u "$(at a.so alpha);0x5" && echo '#end'; } | symbolize >named
	histo named >histogram
	rm a.so
	symbolize named histogram | cmp - <(cat named histogram)
}

@test "a file saved with CRLF and a byte-order mark gets the same names" {
	profile a.so alpha beta >raw
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' raw; } | symbolize | cmp - <(symbolize raw)
}

@test "--ids adds the build id and the ELF address, to named input too" {
	profile a.so beta >raw
	expected=$(printf '%s 0x%x' "$(build_id a.so)" $(($(vaddr a.so beta) + 1)))
	same "$(symbolize --ids raw | columns build_id vaddr)" "$expected"
	same "$(symbolize raw | symbolize --ids | columns build_id vaddr)" "$expected"
}

@test "each sample is named from the mapping of its moment" {
	ip=$(at a.so alpha)
	{
		header
		map 1 a.so && sample 1 "$ip"
		line '#fork' pid=2 parent=1 && sample 2 "$ip"
		map 1 b.so && sample 1 "$ip" && sample 2 "$ip"
		line '#exec' pid=2 && sample 2 "$ip"
		map 2 b.so && sample 2 "$ip"
		line '#exit' pid=1 && sample 1 "$ip"
		line '#fork' pid=2 && sample 2 "$ip"
		echo '#end'
	} >raw
	same "$(syms raw)" 'alpha alpha omega alpha [unknown] omega [unknown] [unknown]'
}

@test "each section has its own processes, columns and counts" {
	profile a.so alpha >one
	{ header note && sample 1 "$(at a.so alpha 1)" u x && echo '#end'; } >two
	cat one two one | symbolize >named
	same "$(columns sym <named | paste -sd' ')" 'alpha [unknown] alpha'
	contains "$(unnamed <named)" 'dso=[unknown] samples=1 of=1 cause=nothing was known to be mapped'
	symbolize one two one | cmp - named
}

@test "two files of one base name keep their own names" {
	mkdir x y && cp a.so x/lib.so && cp b.so y/lib.so
	{
		header && map 1 x/lib.so && map 2 y/lib.so
		sample 1 "$(at a.so alpha)" && sample 2 "$(at a.so alpha)" && echo '#end'
	} >raw
	same "$(symbolize raw | columns dso sym)" $'lib.so alpha\nlib.so omega'
}

@test "anonymous code is [jit], named as of each moment, and has a cure when it has no map" {
	anon() { line '#mmap' "pid=$1" start=0x1000 size=0x1000 offset=0x0 path=//anon; }
	{
		header && anon 1 && anon 2
		sample 1 0x1010
		line '#sym' pid=1 start=0x1000 size=0x20 'name=JS:*first a.js:1' && sample 1 0x1010
		anon 1 && sample 1 0x1011
		line '#sym' pid=1 start=0x1000 size=0x11 name=second && sample 1 0x1010
		sample 2 0x1010 && echo '#end'
	} | symbolize >named
	same "$(columns dso sym symoff <named)" '[jit] [unknown] 
[jit] JS:*first a.js:1 0x10
[jit] JS:*first a.js:1 0x11
[jit] second 0x10
[jit] [unknown] '
	contains "$(unnamed <named)" 'dso=[jit] samples=2 of=5 cause=JIT code with no map; run node with --perf-basic-prof'
}

@test "a JIT that reuses one address for ever keeps its other names" {
	{
		header
		line '#sym' pid=1 start=0x1000 size=0x20 name=old
		seq 10000 | sed 's/^/#sym\tpid=1\tstart=0x2000\tsize=0x20\tname=f/'
		sample 1 0x1001 && sample 1 0x2001 && echo '#end'
	} >raw
	same "$(syms raw)" 'old f10000'
}

@test "guests are never named from the host" {
	{
		header stack && map 1 a.so
		line '#sym' start=0xffffffff81000000 size=0x100 'dso=[kernel.kallsyms]' name=host
		sample 1 "$(at a.so alpha)" gu "$(at a.so alpha)"
		sample 1 0xffffffff81000001 gk '0xffffffff81000001`k' && echo '#end'
	} | symbolize >named
	same "$(tally dso sym stack <named)" '2 [unknown] [unknown] [unknown]`[unknown]'
	contains "$(unnamed <named)" 'profile inside the guest'
}

@test "the stream's names win over the file, and (deleted) is no part of a dso" {
	{
		header && map 1 a.so "$BASE" "$PWD/a.so (deleted)"
		line '#sym' "file=$(build_id a.so)" "start=$(at a.so alpha 0 0)" size=0x4 source=x.c name=_Z4toldv
		sample 1 "$(at a.so alpha)" && sample 1 "$(at a.so beta)" && echo '#end'
	} >raw
	same "$(symbolize raw | columns dso sym)" $'a.so told@x.c\na.so beta'
}

@test "odd paths and names stay intact in columns and in frames" {
	cp a.so $'#o;d`d\t\xff.so'
	{
		header stack && map 1 a.so "$BASE" "$PWD/"'#o;d`d\t\xff.so'
		sample 1 "$(at a.so beta)" u "$(at a.so beta)" && echo '#end'
	} >raw
	same "$(symbolize raw | columns dso stack)" '\x23o;d`d\t\xff.so \x23o\x3bd\x60d\t\xff.so`beta'
}

stacks() {
	local a b
	a=$(at a.so alpha) b=$(at a.so beta)
	header stack && map 1 a.so
	line '#sym' start=0xffffffff81000000 size=0x100 'dso=[kernel.kallsyms]' name=entry
	line '#sym' pid=1 start=0x1000 size=0x20 name=script
	sample 1 0xffffffff81000001 k "$a;0x1001;$b;0xffffffff81000001\`k"
	sample 1 0x1001 u "$a;0x1001"
	sample 1 0x10010 u "$a;0x10010"
	sample 1 "$b" u "[truncated];$b"
	sample 1 "$b" u ''
	map 1 b.so
	sample 1 "$b" u "[truncated];$b"
	echo '#end'
}

@test "stacks are named frame by frame, and cut ones are counted" {
	stacks | symbolize >named
	same "$(columns stack <named)" 'a.so`alpha;[jit]`script`j;a.so`beta;[kernel.kallsyms]`entry`k
a.so`alpha;[jit]`script`j
a.so`alpha;[unknown]`[unknown]
[truncated];a.so`beta

[truncated];b.so`delta'
	contains "$(grep '^#truncated' named)" $'stacks=2\tof=5\tcause='
}

@test "--max-stack keeps the innermost frames, and 0 drops the column" {
	stacks >raw
	same "$(symbolize --max-stack 2 raw | columns stack | head -4)" '[truncated];a.so`beta;[kernel.kallsyms]`entry`k
a.so`alpha;[jit]`script`j
a.so`alpha;[unknown]`[unknown]
[truncated];a.so`beta'
	same "$(symbolize raw | symbolize --max-stack 1 | columns stack)" "$(symbolize --max-stack 1 raw | columns stack)"
	symbolize --max-stack 0 raw >flat
	same "$(grep -v '^#' flat)" "$(symbolize raw | grep -v '^#' | cut -f1-12)"
	lacks "$(cat flat)" stack
}

@test "a stack of 4,096 frames is named, and a longer one refused" {
	deep() { header stack && map 1 a.so && sample 1 0x1 u "$(yes "$(at a.so beta)" | head -"$1" | paste -sd';')" && echo '#end'; }
	same "$(deep 4096 | symbolize | columns stack | tr ';' '\n' | uniq -c | xargs)" '4096 a.so`beta'
	deep 4097 >raw
	run -1 symbolize raw
	contains "$output" 'raw:5: a stack has more than 4096 frames'
}

@test "a malformed value is named with its line, and the failure is passed on" {
	refused() {
		{ header stack && sample 1 0x1 u '' && line "${@:2}" && echo '#end'; } >raw
		run -1 --separate-stderr symbolize raw
		# shellcheck disable=SC2154
		contains "$stderr" "raw:5: $1"
		contains "${lines[-1]}" $'#error\tstatus=1\ttool=symbolize'
	}
	refused '"0xZZ" is not a valid ip' 1.0 0 1 1 c e 1 u 0xZZ ''
	refused '"4010" is not a valid ip' 1.0 0 1 1 c e 1 u 4010 ''
	refused '"one" is not a valid pid' 1.0 0 one 1 c e 1 u 0x1 ''
	refused '"x" is not a valid mode' 1.0 0 1 1 c e 1 x 0x1 ''
	refused '"main" is not a frame' 1.0 0 1 1 c e 1 u 0x1 '0x1;main'
	refused '#mmap needs a valid start' '#mmap' pid=1 size=0x1 path=/x
	refused '#sym needs a valid start and size' '#sym' start=0x1 name=x
	refused '#exit needs a valid pid' '#exit'
}

@test "input without the columns that it needs is refused" {
	{ line '#pmupipe' 1 samples && line '#fields' pid && line '#types' int; } >raw
	run -1 symbolize raw
	contains "$output" 'there is no column "ip"'
}

@test "input that is cut short is named as far as it goes, and stays marked as failed" {
	profile a.so alpha | sed '$d' >short
	profile b.so omega >whole
	run -1 --separate-stderr symbolize short whole
	same "$(columns sym <<<"$output")" $'alpha\nomega'
	same "$(grep -E '^#(pmupipe|end|error)' <<<"$output" | cut -f1 | xargs)" '#pmupipe #error #pmupipe #end #error'
}

@test "options that contradict each other, or name nothing, are refused" {
	run -2 symbolize --params --no-demangle </dev/null
	run -2 symbolize --full-source-path </dev/null
	run -2 symbolize --max-stack 5000 </dev/null
	run -2 env -u DEBUGINFOD_URLS symbolize --debuginfod </dev/null
	for option in --symfs --debug-dir --vmlinux --kallsyms; do
		run -1 symbolize "$option" nosuch </dev/null
		contains "$output" "$option: cannot open nosuch"
	done
}

@test "memory levels off over 100,000 short processes" {
	peak_kb() {
		{
			header
			{ map PID a.so && sample PID "$(at a.so beta)" && line '#exit' pid=PID; } |
				awk -v count="$1" '{ text = text $0 "\n" } END {
					parts = split(text, part, "PID")
					for (pid = 1; pid <= count; pid++)
						for (i = 1; i <= parts; i++) printf "%s%s", part[i], i < parts ? pid : "" }'
			echo '#end'
		} >raw
		ASAN_OPTIONS=quarantine_size_mb=1 python3 -c 'import os, sys
print(os.wait4(os.spawnlp(os.P_NOWAIT, "sh", "sh", "-c", "exec symbolize raw >named"), 0)[2].ru_maxrss)'
	}
	few=$(peak_kb 10000) many=$(peak_kb 100000)
	same "$(tally sym <named)" '100000 beta'
	((many < few + 4096))
}

@test "-D writes the tables of the files that were hit, and the stream's own" {
	{
		header && map 1 a.so && map 2 b.so
		line '#sym' pid=1 start=0x1000 size=0x20 name=script
		line '#sym' start=0xffffffff81000000 size=0x100 'dso=[ext4]' name=ext4_sync
		sample 1 "$(at a.so alpha)" && sample 1 0xffffffff81000000 k && echo '#end'
	} | symbolize -D >table
	same "$(head -1 table)" "$(line '#pmupipe' 1 table)"
	read -r start size _ < <(nm -S a.so | grep beta)
	rows=$(columns dso start size sym origin <table)
	contains "$rows" "$(printf 'a.so 0x%x %d beta %s' "0x$start" "0x$size" "$PWD/a.so")"
	contains "$rows" '[jit] 0x1000 32 script stream'
	contains "$rows" '[ext4] 0xffffffff81000000 256 ext4_sync stream'
	lacks "$rows" omega
	contains "$(pmu-fmt table)" beta
}
