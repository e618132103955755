#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helper
load profiles

flat() { histo --no-children "$@"; }

some() {
	profile '10 f' '30 g pid=20 tid=21 comm=worker cpu=1 time=1.250000000' \
		'40 kernel:h pid=100 tid=100 comm=other cpu=2 time=2.600000000' '20 f time=2.650000000'
}

@test "rows are weighed by period, by comm, dso and sym" {
	some | flat >out
	same "$(metadata fields <out)" "overhead samples period event comm dso sym overhead_sys overhead_us"
	same "$(rows overhead samples period comm dso sym overhead_sys overhead_us <out)" \
		"40 1 40 other kernel h 40 0,30 2 30 app app f 0 30,30 1 30 worker app g 0 30"
}

@test "figures equal awk's on many samples" {
	random_profile 1 3000 >in
	same "$(flat -s sym,pid in | columns event sym pid samples period | sort)" \
		"$(columns event sym pid period <in | awk '{ key = $1 " " $2 " " $3; n[key]++; sum[key] += $4 }
			END { for (key in n) printf "%s %d %d\n", key, n[key], sum[key] }' | sort)"
}

@test "ties go by the keys, numbers by value, whatever the order of the input" {
	same "$(profile '1 b pid=100' '1 b pid=9' '1 a pid=100' '1 ab pid=-1' | flat -s pid,sym | rows pid sym)" \
		"-1 ab,9 b,100 a,100 b"
	awk 'BEGIN { print "name"; for (i = 0; i < 5000; i++) print "function_with_a_long_name_" i * 7919 % 3001 }' >in
	same "$(histo -s name in | columns samples name)" \
		"$(tail -n +2 in | LC_ALL=C sort | uniq -c | awk '{ print $1, $2 }' | LC_ALL=C sort -s -k1,1nr)"
}

@test "events are never added together" {
	profile '#event|name=idle' '#event|name=faults' '90 f' '1 f event=faults' '3 g event=faults' | flat -s sym >out
	same "$(rows event overhead sym <out)" "faults 75 g,faults 25 f,cycles 100 f"
	contains "$(metadata total <out)" "event=idle depth=0 samples=0 period=0"
}

@test "sums do not wrap, and a tiny share is not 0" {
	profile '18446744073709551615 f' '18446744073709551615 f' '1 g' | flat -s sym >out
	same "$(rows period overhead <out)" "36893488147419103230 100,1 0.00000000000000000271"
	contains "$(metadata types <out)" "real int real"
	same "$(histo out out | rows period)" "73786976294838206460,2"
	run -1 histo -s a --weight w <<<$'a,w\nx,9e28\nx,9e28\nx,9e28\nx,9e28'
	contains "$output" "stdin:5: the sum is too large"
}

@test "limits hide rows, and leave the subtotals whole" {
	profile '50 a:f' '7 a:g' '3 a:h' '3 b:i' '37 c:j' >in
	same "$(flat -s dso,sym --percent-limit 7 in | rows sym)" "f,j,g"
	same "$(flat -s dso,sym -f 2 in in | rows sym)" "f,j,g,h,i"
	same "$(flat -s dso -f 2 in | rows dso)" "a"
	flat -s dso,sym -E 2 in >out
	same "$(rows sym overhead <out)" "f 50,j 37"
	same "$(metadata total <out | sed 's/ overhead_sys.* overhead_us=[0-9]*//')" \
		"event=cycles depth=0 samples=5 period=100 overhead=100 rows=5 hidden_rows=3 hidden_samples=3 hidden_period=13
event=cycles depth=1 samples=3 period=60 overhead=60 key1=a
event=cycles depth=1 samples=1 period=37 overhead=37 key1=c
event=cycles depth=1 samples=1 period=3 overhead=3 hidden=1 key1=b"
}

@test "-s takes aliases, additions and an order, and -F keys" {
	same "$(some | flat -s symbol | metadata keys)" "sym"
	same "$(some | flat -s +cpu | metadata keys)" "comm dso sym cpu"
	same "$(some | flat -s event | rows overhead samples)" "100 4"
	same "$(some | flat -s sample,sym | rows sym)" "f,h,g"
	same "$(some | flat -s sample | metadata keys)" "comm dso sym"
	same "$(some | flat -F overhead,sym | metadata keys)" "sym"
	same "$(some | flat -F overhead,period | metadata keys)" "comm dso sym"
	same "$(some | flat -F +cpu | metadata keys)" "comm dso sym cpu"
	some | flat -s dso -F sample,sym >out
	same "$(metadata keys <out) $(metadata view <out) $(rows sym <out)" "dso sym fields=sample,sym f,h,g"
}

@test "socket, host, date and time are keys" {
	same "$(some | flat -s socket | rows socket period)" "0 60,1 40"
	same "$({ some; HOST_NAME=beta profile '5 f'; } | flat -s host | rows host period)" "alpha 100,beta 5"
	same "$(some | flat -s date | rows date period)" "2024-02-29 40,2024-03-01 60"
	same "$(some | flat -s time | rows time period)" "1 10,1.2 30,2.6 60"
	same "$(some | flat -s time,sym --time-quantum 1s | rows time sym)" "1 g,1 f,2 h,2 f"
	same "$(some | flat -s time -E 2 | rows time)" "1.2,2.6"
}

@test "a process is named after its main thread, and a thread by its last name" {
	profile '1 f comm=sh' '1 f comm=gzip' '1 f tid=8 comm=pool' '1 f pid=3 tid=4 comm=lone' >in
	same "$(flat -s pid in | metadata comm)" $'pid=7 name=gzip\npid=3 name=lone thread=1'
	same "$(flat -s tid in | metadata comm)" $'tid=7 name=gzip\ntid=8 name=pool\ntid=4 name=lone'
}

@test "an unknown key gets the list of keys, and the flag that adds it" {
	some >in
	run -2 --separate-stderr histo -s nosuch in
	contains "$stderr" 'no column "nosuch"; the keys here are time, cpu, pid,'
	contains "$stderr" "stack, host, socket, date, parent"
	contains "$output" $'#error\tstatus=2\ttool=histo'
	run -2 histo -s srcline in
	contains "$output" "symbolize --srcline adds it"
	run -2 histo < <(cut -f1-9 in | sed '/^#fields/s/$/\tip/; /^#types/s/$/\thex/')
	contains "$output" 'no column "dso": put symbolize in front'
}

@test "mistakes in options are bad usage" {
	some >in
	local mistake
	for mistake in '-s ,' '-E -1' '--percent-limit 101' '--percentage some' '--pid x' '-C 3-1' \
		'--time 2,1' '--time 10%/2' '--time-quantum 1s' '--focus (' '--call-graph graph,1,2,3' \
		'-g caller' '--group-sort-idx 1' '--weight nosuch' '--separator ab' '--children -s ip'; do
		# shellcheck disable=SC2086
		run -2 histo $mistake in
	done
}

@test "filters choose records, and the total says what they took" {
	some >in
	same "$(flat -s sym --comms worker,other in | rows sym overhead)" "h 40,g 30"
	same "$(flat -s sym --dsos app --percentage relative in | rows sym overhead)" "f 50,g 50"
	same "$(flat -s sym -S f -S h in | rows sym)" "h,f"
	same "$(flat -s sym --pid 7,20 --tid 21 in | rows sym)" "g"
	same "$(flat -s sym -C 1-2 in | rows sym)" "h,g"
	same "$(flat -s sym --time 1.25,2.6 in | rows sym)" "h,g"
	same "$(flat -s sym --time ',1 2.65,' in | rows sym samples)" "f 2"
	same "$(flat -s sym -U in | rows sym)" "h"
	flat -s sym -K in >out
	same "$(rows sym <out) $(metadata filter <out)" "f,g option=--hide_kernel_symbols"
	contains "$(metadata total <out)" "samples=3 period=60 overhead=60"
	contains "$(metadata total <out)" "filtered_samples=1 filtered_period=40"
}

@test "names in a filter may hold commas, or come from a file" {
	printf '%s\n' sym '"Map<int, long>::get"' 'operator<' main other >in
	same "$(histo -s sym -S 'operator<,Map<int, long>::get, main' in | rows sym)" "Map<int, long>::get,main,operator<"
	printf '\xef\xbb\xbfMap<int, long>::get\r\n\r\nother' >list
	same "$(histo -s sym -S file://list,main in | rows sym)" "Map<int, long>::get,main,other"
	run -1 histo -s sym -S file://nosuch in
}

@test "a group keeps a line whole, in the order of the chosen event" {
	profile '60 f' '39 g' '1 h' '1 f event=misses' '2 g event=misses' '97 h event=misses' >in
	same "$(flat -s sym --group --percent-limit 50 in | rows event sym)" "cycles f,cycles h,misses h,misses f"
	flat -s sym --group-sort-idx 1 -E 1 in >out
	same "$(rows event sym <out) $(metadata view <out)" "cycles h,misses h group=1 sort_event=misses"
}

@test "quality lines are added up over sections, and lines about processes dropped" {
	{
		profile '1 f' '#lost|event=cycles|samples=2|by=ring' '#lost|event=cycles|samples=3|by=ring' \
			'#mmap|pid=7' '#sym|name=f' '#note|text=user mode only' '#unnamed|dso=app|samples=1|of=1|cause=stripped'
		END='#end|duration=2.5|status=7' profile '1 f' '1 f' '#lost|event=cycles|samples=4|by=queue' \
			'#lost|records=1|by=ring' '#throttle|event=cycles|count=2' '#truncated|stacks=1|of=2' \
			'#note|text=user mode only' '#later|x=1'
	} | histo | histo --no-children >out
	same "$(grep -E '^#(lost|throttle|unnamed|truncated|note|later|end|mmap|sym|cpu|run)' out | tr '\t' ' ')" \
		"#note text=user mode only
#lost event=cycles samples=5 by=ring
#unnamed dso=app samples=1 of=3 cause=stripped
#lost event=cycles samples=4 by=queue
#lost records=1 by=ring
#throttle event=cycles count=2
#truncated stacks=1 of=3
#later x=1
#end duration=3.500000000 status=7"
}

@test "input that stops early gives its rows and status 1; a failure upstream its status" {
	run -1 --separate-stderr flat -s sym < <(END='' profile '1 f'; printf '1.0\t0\thalf')
	same "$(rows sym <<<"$output")" "f"
	lacks "$output" $'\n#end'
	run -5 histo < <(END='#error|status=5|tool=pmu-sample|message=no' profile)
	contains "$output" $'#error\tstatus=5\ttool=pmu-sample'
	run -1 histo </dev/null
	contains "$output" "the input is empty"
}

@test "a bad value is named with its line" {
	run -1 histo < <(profile '1 f' 'many f')
	contains "$output" 'stdin:10: "many" is not a valid period'
}

@test "a stream without its # lines gets the awk idiom that keeps them" {
	run -1 histo < <(some | grep -v '^#')
	contains "$output" "/^#/ ||"
	run -1 histo < <(some | histo | grep -v '^#')
	contains "$output" "/^#/ ||"
}

@test "memory does not grow with the input" {
	if grep -q __asan_init "$BIN/histo"; then skip "a sanitized build cannot run in little memory"; fi
	awk 'BEGIN {
		print "#pmupipe\t1\tsamples\n#fields\tevent\tperiod\tsym\n#types\ttext\tint\ttext"
		for (i = 0; i < 300000; i++)
			print "e\t1\tf\n#mmap\tpid=" i "\n#lost\tevent=e\tsamples=1\tby=ring\n#note\ttext=" i "\n#new\t" i
		print "#end"
	}' | (ulimit -v 12000; histo -s sym) >out
	same "$(rows samples <out) $(metadata lost <out)" "300000 event=e samples=300000 by=ring"
}

@test "counts are added up by event, and any table by any weight" {
	printf '%s\n' '#pmupipe|1|counts' '#fields|scope|event|count' '#types|text|text|real' \
		'CPU0|task-clock|0.1' 'CPU1|task-clock|0.2' 'CPU0|cycles|' '#end' | tr '|' '\t' >in
	histo in >out
	same "$(rows event period <out)" "task-clock 0.3,cycles 0"
	contains "$(metadata note <out)" "some records had no count"
	run -1 histo -s scope --weight count <<<$'scope,count\na,-1'
	contains "$output" "cannot be negative"
	run -2 histo <<<$'scope,count\na,1'
	contains "$output" "choose some with -s from: scope, count"
}
