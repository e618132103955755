#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # frames hold backquotes; run sets stderr
load helper

# words NUMBER...: each as 64 bits.
words() {
	local word shift byte
	for word; do
		for ((shift = 0; shift < 64; shift += 8)); do
			printf -v byte '\\x%02x' $((word >> shift & 255))
			printf %b "$byte"
		done
	done
}

# A recording in pipe format of page faults, with ip, tid, time and a call chain.
header() {
	printf PERFILE2
	words 16 $((72 << 48 | 64)) $((64 << 32 | 1)) 2 1 $((0x27)) 0 $((1 << 20)) 0 0
}

# sample TIME_NS
sample() {
	words $((64 << 48 | 2 << 32 | 9)) $((0x30)) $((7 << 32 | 7)) "$1" 3 $((0x30)) $((0x21)) $((0x11))
}

end_of_round() { words $((8 << 48 | 68)); }

@test "a recording is read from a file, from -i and from standard input" {
	{ header && sample 20 && sample 10; } >perf.data
	pmu-import perf.data >stream
	same "$(columns time event stack <stream)" $'0.000000010 page-faults 0x10;0x20;0x30\n0.000000020 page-faults 0x10;0x20;0x30'
	pmu-import -i perf.data | cmp - stream
	pmu-import - <perf.data | cmp - stream
	pmu-import < <(cat perf.data) | cmp - stream
}

@test "--max-stack keeps the innermost frames, and 0 drops the column" {
	{ header && sample 10; } >perf.data
	same "$(pmu-import --max-stack 2 perf.data | columns stack)" "[truncated];0x20;0x30"
	lacks "$(pmu-import --max-stack 0 perf.data)" stack
	same "$(pmu-import --from folded --max-stack 1 <<<'a;b 1' | columns stack)" '[truncated];[unknown]`b'
}

@test "samples from a pipe come out while it is still open" {
	mkfifo pipe
	start pmu-import pipe >stream
	exec 5>pipe
	{ header && sample 10 && end_of_round && sample 20 && end_of_round; } >&5
	await grep -q ^0.000000010 stream
	exec 5>&-
	wait "$PID"
	contains "$(tail -1 stream)" "#end"
}

@test "a cut recording gives its samples, and its failure travels down the pipe" {
	{ header && sample 10 && sample 20; } | head -c -3 >perf.data
	run -1 --separate-stderr bash -c 'pmu-import perf.data | symbolize | histo -s comm'
	same "$stderr" "pmu-import: perf.data: offset 152: the recording ends in the middle of a record"
	same "$(columns samples <<<"$output")" 1
}

@test "what is no recording is told apart" {
	refuses() {
		run -1 --separate-stderr pmu-import "${@:2}"
		contains "$stderr" "$1"
		contains "$output" $'#error\tstatus=1'
	}
	refuses "cannot open missing: No such file" missing
	refuses "is empty" /dev/null
	refuses "give --from script" <(echo 'main;work 12')
	refuses "big-endian" <(printf 2ELIFREP)
	refuses "record stream already" <(header | pmu-import)
	refuses "leave out --from" --from script <(header)
	refuses "UTF-16" --from folded <(echo 'a 1' | iconv -t UTF-16)
	refuses "put zstdcat in front" <(header | zstd)
	refuses "put xzcat in front" <(header | xz)
	refuses "put zcat in front" --from folded <(echo 'a 1' | gzip)
	refuses "holds no samples" --from folded /dev/null
	refuses ":2: expected a folded stack" --from folded <(printf 'a 1\nb\n')
	refuses ":1: a weight must be a whole number" --from folded <(echo 'a 1.5')
	refuses ":1: expected a sample of perf script" --from script <(echo 'main;work 12')
}

@test "bad usage has status 2" {
	run -2 pmu-import --from xml /dev/null
	run -2 pmu-import a b
	run -2 pmu-import --stitch-lbr --from folded /dev/null
}

@test "another user's file needs --force, and root's does not" {
	need_root
	header >perf.data
	chmod a+r perf.data
	as_nobody pmu-import perf.data
	chown 65534 perf.data
	run -1 pmu-import perf.data
	contains "$output" "belongs to another user (uid 65534); give --force"
	pmu-import --force perf.data
}

@test "symbolize sends a perf.data to pmu-import" {
	header >perf.data
	run -1 symbolize perf.data
	contains "$output" pmu-import
}

@test "perf script headings are read with any of their fields" {
	run -0 pmu-import --from script <<-'EOF'
		# captured on    : Sat Jan  2 14:20:23 2027
		   Web Content 2  10/11  [003]  5.000250:     250000 cpu-clock:u:      401234 a::b(int (*)())+0x14 (/opt/my (old) app/x.so (deleted))
		            gzip    12  5.5: cycles:  ffffffffc0001000 play+0x0 (/lib/modules/snd-pcm.ko.xz)
		            gzip    12       7 cycles:      401234 main (/bin/gzip)
		             :-1    -1 [000]  6.0: sched:sched_switch: prev_comm=a prev_pid=5 ==> next_comm=b
		            gzip    12 [001]  7.0: PERF_RECORD_LOST lost 40
	EOF
	same "$(grep -v '^#' <<<"$output" | tr '\t' '|')" \
		"5.000250000|3|10|11|Web Content 2|cpu-clock:u|250000|u|0x401234|x.so|a::b(int (*)())|0x14
5.500000000|||12|gzip|cycles|1|k|0xffffffffc0001000|[snd_pcm]|play|0x0
|||12|gzip|cycles|7|u|0x401234|gzip|main|
6.000000000|0||-1|:-1|sched:sched_switch|1|||[unknown]|[unknown]|"
	contains "$output" $'#event\tname=cpu-clock:u\tunit=ns'
	contains "$output" $'#lost\tsamples=40'
}

script_with_stacks() {
	printf '%s\n' 'java 7 1.5: 10 cycles:' \
		$'\tffffffff81000010 fput+0xb ([kernel.kallsyms])' \
		$'\t    7f00 LA;::f->LB;::g+0x1 (/tmp/perf-7.map)' '' \
		'java 7 1.6: 10 cycles:' \
		$'\t    1200 inner+0x4 (inlined)' '  a.h:3' $'\t    1200 outer+0x4 (/bin/java)'
}

@test "perf script stacks keep kernel, JIT and inlined frames, and pass symbolize unchanged" {
	script_with_stacks | pmu-import --from script >stream
	same "$(columns sym stack <stream)" \
		'fput [jit]`LA\x3b::f`j;[jit]`LB\x3b::g`ji;[kernel.kallsyms]`fput`k
outer java`outer;java`inner`i'
	symbolize stream | cmp - stream
}

@test "text as editors and clipboards leave it gives the same stream" {
	mangle() { printf '\xef\xbb\xbf%s' "$(expand | sed 's/$/\r/')"; }
	script_with_stacks | pmu-import --from script >clean
	script_with_stacks | mangle | pmu-import --from script | cmp - clean
	printf 'a;b 1\n\nc 2\n' | pmu-import --from folded >clean
	printf 'a;b 1\n\nc 2\n' | mangle | pmu-import --from folded | cmp - clean
}

@test "folded stacks keep their weights, spaces and marks" {
	run -0 pmu-import --from folded <<-'EOF'
		main;operator new 2;alloc_[i] 18446744073709551615
		[truncated];run_[j];read_[k] 3
		idle 0
	EOF
	same "$(columns period mode sym stack <<<"$output")" \
		'18446744073709551615 u operator new 2 [unknown]`main;[unknown]`operator new 2;[unknown]`alloc`i
3 k read [truncated];[jit]`run`j;[kernel.kallsyms]`read`k'
	same "$(pmu-import --from folded <<<'a;b c 5' | fmt --folded)" "a;b c 5"
}
