#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helper
load profiles

# weights "DSO SYM SAMPLES"...: a histogram in which each sample weighs 10.
weights() {
	printf '%s\n' '#pmupipe|1|histogram' '#fields|samples|period|event|dso|sym' '#types|int|int|text|text|text' | tr '|' '\t'
	printf '%s\n' "$@" | awk -v event="${EVENT-cycles}" -v OFS='\t' 'NF { print $3, $3 * 10, event, $1, $2 }'
	tr '|' '\t' <<<"${END-#end|duration=1|status=0}"
}

# counts RUNS "EVENT|COUNT|STATUS|SPREAD"...
counts() {
	printf '%s\n' '#pmupipe|1|counts' '#fields|event|count|status|spread|unit' '#types|text|real|text|real|text' \
		"${@:2}" "#end|runs=$1" | sed '/^#/!s/$/|/' | tr '|' '\t'
}

# flagged TRIALS RUNS SPREAD HOT ALL: how many of so many comparisons get any verdict.
flagged() {
	local trial count=0
	for ((trial = 1; trial <= $1; trial++)); do
		noisy_runs $((trial * 7919)) "$2" "$3" 0 0 >base
		noisy_runs $((trial * 104729)) "${@:2}" >new
		pmu-diff --fail-above 0 base new &>/dev/null || count=$((count + 1))
	done
	echo $count
}

@test "each row has its shares, ratio, change and verdict, the largest change first" {
	weights 'a same 4000' 'a slower 2000' 'a faster 3000' 'a dropped 990' 'a tiny 10' >base
	weights 'a same 4000' 'a slower 6000' 'a faster 1500' 'a added 980' 'a tiny 20' >new
	pmu-diff base new >out
	same "$(rows sym baseline new delta ratio change verdict <out)" \
		"slower 20 48 28 3 40 grew,faster 30 12 -18 0.5 -15 shrank,dropped 9.9 0 -9.9 0 -9.9 gone,added 0 7.84 7.84  9.8 new,tiny 0.1 0.16 0.06 2 0.1 ,same 40 32 -8 1 0 "
	contains "$(metadata total <out)" "base_weight=100000 new_weight=125000 ratio=1.25 change=25"
	same "$(pmu-diff -E 1 base new | rows sym) $(pmu-diff --percent-limit 35 base new | rows sym)" "slower slower,same"
}

@test "samples, histograms and CSV compare alike" {
	profile '10 main;f' '10 main;f' '10 main;g' >base
	profile '10 main;f' '10 main;h' >new
	histo base >histogram
	same "$(pmu-diff histogram - <new | grep -v '^#')" "$(pmu-diff base new | grep -v '^#')"
	same "$(fmt -x, histogram | pmu-diff - new | grep -v '^#')" "$(pmu-diff base new | grep -v '^#')"
}

@test "two builds meet, whatever their suffixes, versions and addresses" {
	weights 'libsqlite3.so.0.8.6 step.isra.0 1' 'old f.llvm.123 2' 'old f.cold 3' 'old 0x10@9f2c41aa 4' 'old 0x20@9f2c41aa 5' >base
	weights 'libsqlite3.so.0.9.0 step 1' 'new f.llvm.456 5' 'new 0x90@11aa22bb 9' >new
	pmu-diff base new >out
	same "$(rows dso sym ratio <out)" "old [unnamed] 1,old f 1,libsqlite3.so step 1"
	same "$(metadata note <out)" "text=new is taken for another build of old"
	same "$(pmu-diff <(weights 'a f 1') <(weights 'b g 1') | rows dso)" "b,a"
}

@test "runs of a set duration are compared per second" {
	END='#end|duration=2|stopped=duration' weights 'a f 2000' >short
	END='#end|duration=10|stopped=SIGINT|status=130' weights 'a f 10000' >long
	run -0 pmu-diff --fail-above 1 short long
	same "$(rows base_weight new_weight <<<"$output")" "10000 10000"
	run -3 pmu-diff --fail-above 1 --per run short long
	run -1 pmu-diff --fail-above 1 short <(weights 'a f 1000')
	contains "$output" "some runs were stopped"
}

@test "the gate is status 3, through fmt too, for growth above the limit and the noise" {
	weights 'a f 20000' 'a g 80000' >base
	weights 'a f 30000' 'a g 70000' >new
	run -3 --separate-stderr bash -c 'pmu-diff --fail-above 9 -E 1 base new | fmt'
	contains "$stderr" "new: cycles a f grew by 10.00% of the baseline's total"
	contains "$output" "grew"
	run -0 pmu-diff --fail-above 11 base new
	run -0 pmu-diff --fail-above 0 <(weights 'a f 20') <(weights 'a f 30')
	run -0 pmu-diff --fail-above 0 base <(weights 'a f 100')
	# No row grows by a tenth of the total, but the total does.
	run -3 pmu-diff --fail-above 18 base <(weights 'a f 24000' 'a g 96000')
}

@test "input that cannot show that nothing grew fails the gate" {
	weights 'a f 1000' >base
	fails() {
		run -1 pmu-diff --fail-above 5 base - <new
		contains "$output" "$1"
		run -1 pmu-diff --fail-above 5 new base
	}
	END='' weights 'a f 10' >new && fails "incomplete"
	: >new && fails "the input is empty"
	{ echo $'#pmupipe\t1\tsamples\n#event\tname=cycles\n#end'; } >new && fails "it has no records"
	EVENT=faults weights 'a f 1000' >new && fails "no event to compare"
	{ cat base; EVENT=faults weights 'a f 1'; } | histo >new && fails "only stdin has the event faults"
	END=$'#lost|event=cycles|samples=500|by=ring\n#end' weights 'a f 1000' >new && fails "lost 500 samples"
	weights 'a f 1000' 'a g 1' | histo -E 1 >new && fails "lost rows to a limit"
	histo -S f base >new && fails "different filters"
	END='#end|status=2' weights 'a f 10' >new && fails "failed with status 2"
	run -0 pmu-diff base new
	contains "$(metadata note <<<"$output")" "failed with status 2"
}

@test "several runs give the spread, from one file or a folder" {
	mkdir steady
	for count in 10000 10010 9990 10005 9995; do
		weights "a f $((count * 100))" >steady/$count
		weights "a f $((count * 105))" >>slower
		weights "a f $((count * 105 + (count - 10000) * 20000))" >>erratic
	done
	run -3 --separate-stderr pmu-diff --fail-above 1 steady slower
	contains "$(metadata diff <<<"$output")" "base_runs=5 new_runs=5"
	same "$(rows base_weight new_weight <<<"$output")" "10000000 10500000"
	run -0 pmu-diff --fail-above 1 steady erratic
	run -0 pmu-diff --fail-above 1 steady/10000 <(weights 'a f 1050000')
	run -3 pmu-diff --fail-above 1 --spread 0.1 steady/10000 <(weights 'a f 1050000')
}

@test "one heavy sample among light ones is noise" {
	local light=()
	for _ in {1..500}; do light+=('1 f'); done
	run -0 pmu-diff --fail-above 1 <(profile "${light[@]}") <(profile "${light[@]}" '400 f')
}

@test "each NEW is compared with the baseline" {
	weights 'a f 1000' >base
	weights 'a f 2000' >twice
	run -3 --separate-stderr pmu-diff --fail-above 5 base base twice
	same "$(rows input ratio <<<"$output")" "base 1,twice 2"
}

@test "counts are compared by their measured spread" {
	counts 10 'instructions|1000000|ok|0.10' 'misses|5000|ok|8.00' 'migrations|0|ok|0' 'cycles||not-supported|' >base
	counts 10 'instructions|1040000|ok|0.10' 'misses|5600|ok|8.00' 'migrations|1|ok|40' 'cycles||not-supported|' >new
	run -3 --separate-stderr pmu-diff --fail-above 3 base new
	same "$(rows event baseline new change verdict <<<"$output")" \
		"instructions 1000000 1040000 4 grew,misses 5000 5600 12 ,migrations 0 1  "
	run -0 pmu-diff --fail-above 5 base new
	run -2 pmu-diff base <(weights 'a f 1')
}

@test "by stack, fmt draws a differential flame graph" {
	pmu-diff -s stack <(profile '10 main;f.isra.0' '10 main;g') <(profile '30 main;f' '10 main;g') >out
	same "$(rows stack base_weight new_weight <out)" 'app`main;app`f 10 30,app`main;app`g 10 10'
	contains "$(fmt --flame out)" "+200"
}

@test "on seeded noise it raises no alarm, and finds a slower function and a slower program" {
	same "$(flagged 25 1 1 0 0) $(flagged 25 1 1 25 0) $(flagged 25 1 1 0 15)" "0 25 25"
	same "$(flagged 10 5 10 0 0) $(flagged 10 5 2 20 0)" "0 10"
}

@test "real runs: the same work is no regression, and twice the work is" {
	need_perf
	workload faults
	record() { pmu-sample -e page-faults:u -c 1 -- ./faults "$1" | symbolize; }
	record 5 >base
	run -0 pmu-diff --fail-above 0 base <(record 5)
	run -3 --separate-stderr pmu-diff --fail-above 10 -E 3 base <(record 10)
	same "$(rows sym ratio verdict <<<"$output")" "touch_300 2 grew,touch_200 2 grew,touch_100 2 grew"
	pmu-count --records -r 3 -e page-faults:u -- ./faults 5 >base
	run -3 pmu-diff --fail-above 10 base <(pmu-count --records -r 3 -e page-faults:u -- ./faults 10)
	contains "$(metadata diff <<<"$output")" "base_runs=3"
}

@test "mistakes are bad usage" {
	weights 'a f 1' >base
	run -2 pmu-diff base
	run -2 pmu-diff - -
	run -2 pmu-diff -s nosuch base base
	run -2 pmu-diff --per hour base base
}

@test "a note of both sides comes once, and a limit may have its percent sign" {
	profile '#note|text=user mode only' '5 f' >one
	same "$(pmu-diff --fail-above 3% one one | metadata note)" "text=both sides: user mode only"
}
