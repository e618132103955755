#!/usr/bin/env bats
# shellcheck disable=SC2154
load helper
load streams

warnings() { histogram "$@" | fmt | sed '1,2d; /^#$/,$d'; }

@test "a clean run, a stopped one and trivial flaws add no line" {
	same "$(warnings '#end|status=0')" ""
	same "$(warnings '#end|status=130|stopped=SIGINT')" ""
	same "$(warnings '#end|status=143|stopped=duration')" ""
	same "$(warnings '#unnamed|dso=a|samples=19|of=2000' '#truncated|stacks=19|of=2000' \
		'#lost|event=cpu-clock|samples=3|by=kernel' '#end')" ""
}

@test "losses are added up by cause, each with its cure" {
	run warnings '#lost|event=cpu-clock|samples=100|by=ring' '#lost|event=cpu-clock|samples=100|by=queue' \
		'#lost|event=cpu-clock|samples=300|by=ring' '#lost|records=2|by=ring' \
		'#throttle|event=cpu-clock|count=1' '#throttle|event=cpu-clock|count=2' '#end'
	contains "${lines[0]}" "lost 400 samples of cpu-clock (16.00% of all): the kernel's ring was full. Raise pmu-sample -m"
	contains "${lines[1]}" "lost 100 samples of cpu-clock (4.00% of all): a later stage read too slowly"
	contains "${lines[2]}" "lost 2 records of mappings and forks"
	contains "${lines[3]}" "throttled cpu-clock 3 times"
}

@test "unnamed samples name the files that cost most" {
	same "$(warnings '#unnamed|dso=small|samples=1|of=2000|cause=no' '#unnamed|dso=b|samples=40|of=2000|cause=gone' \
		'#unnamed|dso=a|samples=159|of=2000|cause=stripped; install it' '#end')" "\
# Warning: 10.00% of samples have no function name:
#   7.95% in a: stripped; install it
#   2.00% in b: gone"
}

@test "notes, cut stacks and a failed command are stated, and are no failure" {
	histogram '#note|text=user mode only' '#note|text=user mode only' '#truncated|stacks=500|of=2000' \
		'#end|status=137' >flawed
	run -0 fmt flawed
	same "$(grep -c '^# Note: user mode only$' <<<"$output")" 1
	contains "$output" "25.00% of stacks are cut"
	contains "$output" "the command failed with status 137 (Killed)"
}

@test "in machine formats the warnings go to standard error" {
	local option
	mixed_samples | sed '$i#lost\tevent=cpu-clock\tsamples=5\tby=ring' >lossy
	for option in '-x,' --json --folded --no-header; do
		run -0 --separate-stderr fmt "$option" lossy
		lacks "$output" lost
		contains "$stderr" "fmt: Warning: lost 5 samples of cpu-clock (50.00% of all)"
	done
}

@test "input that is cut gives its result, marked, with status 1" {
	run -1 --separate-stderr fmt <(histogram | head -c -20)
	contains "$output" "# Warning: incomplete"
	contains "$output" deflate
	lacks "$output" Map
	contains "$stderr" "no #end line"
}

@test "an earlier stage's failure is the pipeline's status, and is not said again" {
	local option
	for option in -n '-x,' --json --folded --flame --pprof; do
		run -2 fmt "$option" < <(printf '#pmupipe\t1\thistogram\n#error\tstatus=2\ttool=histo\tmessage=bad\n')
		same "$output" ""
	done
	run -3 fmt <(histogram '#end' '#error|status=3|tool=pmu-diff|message=slower')
	lacks "$output" incomplete
	run -1 fmt <(histogram '#error|status=1|tool=pmu-sample|message=disk full')
	contains "$output" "# Warning: incomplete: pmu-sample: disk full"
}

@test "a malformed line, a full disk and a closed pipe" {
	run -1 fmt <(histogram 'too|short')
	contains "$output" ":12: 2 TAB-separated fields"
	histogram >whole
	run -1 sh -c 'fmt whole >/dev/full'
	contains "$output" "No space left"
	run -0 bash -c 'fmt -x, | head -1' < <(table n int | sed '$d' && seq 2000000 2>/dev/null)
	same "$output" n
}
