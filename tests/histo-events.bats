#!/usr/bin/env bats
# Tracepoints, windows, branches and memory accesses.
# shellcheck disable=SC2016
load helper
load profiles

# traced "EVENT|ARGS"...: named samples of the process 1, after the formats of three tracepoints.
traced() {
	local line
	{
		printf '%s\n' '#pmupipe|1|samples' '#event|name=sched:sched_switch' '#event|name=sched:sched_wakeup' \
			'#event|name=sched:sched_wakeup_new' "${HEADER-#x}" \
			'#fields|pid|comm|event|period|dso|sym|trace|args' '#types|int|text|text|int|text|text|text|text' \
			'#format|event=sched:sched_switch|text=format:\n\tfield:int common_pid;\toffset:4;\n\n\tfield:char next_comm[8 + 8];\n\tfield:long state;\n\tfield:int prio;' \
			'#format|event=sched:sched_wakeup|text=\tfield:__data_loc char[] comm;\n\tfield:int prio;' \
			'#format|event=sched:sched_wakeup_new|text=\tfield:int prio;'
		for line; do echo "1|app|${line%%|*}|1|app|f|${line#*|}|${line#*|}"; done
		echo '#end'
	} | tr '|' '\t'
}

switches() {
	traced 'sched:sched_switch|next_comm=a\x3bb;state=S;state/raw=1;prio=120' \
		'sched:sched_switch|next_comm=a\x3bb;state=R;state/raw=0;prio=9' \
		'sched:sched_switch|next_comm=prio=5;state=S;state/raw=1;prio=120' \
		'sched:sched_wakeup|comm=woken;prio=100'
}

# branched "SYM|BRANCHES"...
branched() {
	printf '%s\n' '#pmupipe|1|samples' '#fields|comm|event|period|mode|dso|sym|branches' \
		'#types|text|text|int|text|text|text|text' "${@/#/app|cycles|1000|u|a|}" '#end' | tr '|' '\t'
}

jumps() {
	branched 'g|a`f`f+0x9`a`g`g+0x0`m`30;a`main`main+0x4`a`f`f+0x0`p`2' \
		'g|a`f`f+0x9`a`g`g+0x0`pxa`10;k`irq`irq+0x1`a`f`f+0x0`f`0' 'h|'
}

@test "a field is a key of every event that has it, and N/A for the others" {
	same "$(switches | histo -s next_comm | rows samples next_comm)" "2 a;b,1 prio=5,1 N/A"
	switches | histo -s prio >out
	same "$(rows samples prio <out) $(metadata types <out)" "2 120,1 9,1 100 real int int text int real real"
	same "$(switches | histo -s state,state/raw | rows state state/raw)" "S 1,R 0,N/A N/A"
}

@test "a field is found anywhere in long args" {
	local padding=
	for _ in {1..70}; do
		padding+=x
		echo "sched:sched_switch|next_comm=$padding;prio=7;state=$padding"
	done >lines
	mapfile -t records <lines
	same "$(traced "${records[@]}" | histo -s prio | rows samples prio)" "70 7"
}

@test "an event is given by its number, a part of its name or all of it" {
	local event
	for event in %1 switch sched:sched_switch; do
		same "$(switches | histo -s $event.prio | rows $event.prio)" "120,9,N/A"
	done
	same "$(switches | histo -s comm,sched_wakeup.comm | rows comm sched_wakeup.comm)" "app N/A,app woken"
	run -2 histo -s wake.prio < <(switches)
	contains "$output" 'more than one event matches "wake"'
	run -2 histo -s %4.prio < <(switches)
	run -2 histo -s switch.comm < <(switches)
	contains "$output" 'sched:sched_switch has no field "comm"; it has next_comm, state, prio'
	run -2 histo -s nosuch < <(switches)
	contains "$output" "args, next_comm, state, prio"
}

@test "a star is all fields, and trace the default where all events are tracepoints" {
	same "$(switches | histo -s '*' | metadata keys)" "next_comm state prio sched:sched_wakeup.comm"
	same "$(switches | histo -F 'overhead,%2.*' | metadata view)" "fields=overhead,%2.comm,%2.prio"
	same "$(switches | histo | metadata keys)" "trace"
	same "$(HEADER='#trace|raw=1' switches | histo | metadata keys)" "next_comm state prio sched:sched_wakeup.comm"
	same "$(HEADER='#event|name=cycles' switches | histo | metadata keys)" "comm dso sym"
	same "$(traced 'cycles|' | histo -s trace | rows trace)" "N/A"
	run -2 histo -s '*' < <(profile '1 f')
}

@test "a field is a weight by its number, and the result merges" {
	switches | histo -s next_comm --weight state >out
	same "$(rows period next_comm <out)" "1 a;b,1 prio=5,0 N/A"
	same "$(histo out out | rows period)" "2,2,0"
	run -1 histo -s pid --weight next_comm < <(switches)
	contains "$output" "a weight must be a number"
}

@test "a window keeps what lies between its markers" {
	profile '#event|name=probe:start' '#event|name=probe:stop' '#event|name=cycles' >in
	{
		profile '1 early' '1 m event=probe:stop' '1 m event=probe:start' '3 first' '1 m event=probe:stop' '1 between' \
			'1 m event=probe:start' '1 second' | sed '1r /dev/fd/4' 4< <(grep '^#event' in)
	} >marked
	histo -s sym --switch-on start --switch-off stop marked >out
	contains "$(fmt out)" $'# Only the windows of --switch-on start --switch-off stop\n#\n'
	same "$(rows sym overhead <out)" "first 75,second 25"
	lacks "$(cat out)" "probe:"
	same "$(histo -s sym --switch-on start marked | rows sym)" "m,first,between,second"
	same "$(histo -s sym --switch-off stop marked | rows sym)" "early"
	same "$(histo -s sym --switch-on start --switch-off start marked | rows sym)" "m,first,between"
	same "$(histo -s event --switch-on start --switch-off stop --show-on-off-events marked | rows event samples)" \
		"probe:start 2,probe:stop 1,cycles 2"
	contains "$(histo --switch-on start <(grep -v 'probe:start.1' marked) | metadata note)" "never came"
	run -2 histo --switch-on probe marked
	run -2 histo --show-on-off-events marked
}

@test "-b counts each branch" {
	jumps | histo -b >out
	same "$(metadata keys <out)" "comm dso_from sym_from sym_to cycles"
	same "$(rows overhead sym_from sym_to cycles <out)" "25 f g 10,25 f g 30,25 main f 2,25 irq f 0"
	contains "$(metadata note <out)" "some samples had no branches"
	same "$(jumps | histo -s symbol_from,srcline_to | rows samples sym_from srcline_to)" "2 f g+0x0,1 irq f+0x0,1 main f+0x0"
	same "$(jumps | histo -s mispredict,in_tx,abort | rows mispredict in_tx abort)" "N N N,N Y Y,N/A N N,Y N N"
	same "$(jumps | histo -b -s sym -S f | rows sym overhead)" "f 50"
	same "$(jumps | histo -b -s weight,local_weight -E 2 | rows weight local_weight)" "0 0,2 2"
	same "$(jumps | histo -s sym_to --weight cycles | rows sym_to period)" "g 40,f 2"
	same "$(histo out out | rows samples)" "2,2,2,2"
}

@test "a branch key is N/A without branches, and raw branches need symbolize" {
	profile '1 f' | histo -s sym,sym_from >out
	same "$(rows sym sym_from <out)" "f N/A"
	contains "$(metadata note <out)" "pmu-sample -b"
	run -1 histo -b < <(branched 'f|0x1`0x2`p`0')
	contains "$output" "put symbolize in front"
	run -2 histo --branch-history < <(profile '1 f')
}

@test "a branch history has the share predicted, the aborts and the cycles" {
	jumps | histo --branch-history -S g >out
	same "$(metadata call <out | sed 's/ share.*period=[0-9]*//')" 'depth=1 frame=a`g
depth=2 frame=a`g``g+0x0
depth=3 branches=2 predicted=50 aborts=1 cycles=20 frame=a`f``f+0x9
depth=4 frame=a`f``f+0x0
depth=5 branches=1 predicted=100 aborts=0 cycles=2 frame=a`main``main+0x4
depth=5 branches=1 aborts=0 frame=k`irq`k`irq+0x1'
	same "$(jumps | histo --call-graph branch -S g | grep -v '^#filter')" "$(grep -v '^#filter' out)"
}

@test "--mem-mode weighs accesses by their cost" {
	printf '%s\n' event,period,dso,sym,weight,mem,snoop,tlb,locked,symbol_daddr,dso_daddr \
		e,9,a,f,30,L1,,,,x,a e,9,a,f,30,L1,,,,x,a e,9,a,g,140,RAM,,,,y,a >in
	same "$(histo --mem-mode in | rows overhead local_weight mem)" "70 140 RAM,30 30 L1"
	same "$(histo -s weight in | rows samples weight)" "2 30,1 140"
}
