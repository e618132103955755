#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
load helper

# events <LINES: a symbolized stream. Times are milliseconds, thread N is called tN and is in the
# process 100 + N % 10, and a line is one of:
#   TIME CPU switch PREV STATE NEXT | TIME CPU waking|wakeup|wakeup_new|migrate_task BY WHOM | #LINE
events() {
	printf '#pmupipe\t1\tsamples\n'
	# shellcheck disable=SC2086 # several words
	printf '#event\tname=sched:sched_%s\n' ${EVENTS:-switch waking wakeup_new migrate_task}
	printf '#fields\ttime\tcpu\tpid\ttid\tcomm\tevent\targs\n#types\ttime\tint\tint\tint\ttext\ttext\ttext\n'
	awk '/^#/ { print; next }
	{
		args = $3 == "switch" ? "prev_comm=t" $4 ";prev_pid=" $4 ";prev_state=" $5 ";next_pid=" $6 : "pid=" $5
		printf "%.9f\t%d\t%d\t%d\tt%d\tsched:sched_%s\t%s\n", $1 / 1000, $2, 100 + $4 % 10, $4, $4, $3, args
	}'
	echo '#end'
}

# runs COLUMN... <TABLE: with - for what is unknown, and no trailing zeros.
runs() {
	awk -F'\t' -v OFS='\t' '!/^#/ { for (i = 1; i <= NF; i++) $i = $i == "" ? "-" : $i ~ /^[0-9.]+$/ ? $i + 0 : $i } 1' |
		columns "$@"
}

story() {
	events <<-'EOF'
		1 0 switch 1 S 2
		2 1 switch 0 R 3
		4 0 waking 2 1
		5 0 migrate_task 2 1
		7 1 switch 3 R+ 1
		7.5 1 switch 1 D 3
		9 1 switch 3 S 0
		10 0 switch 2 S 0
	EOF
}

@test "each run has its wait, delay, length, state and waker" {
	same "$(story | pmu-timehist -P | runs time cpu pid tid comm wait_ms delay_ms run_ms state waker_tid waker pre_migration_ms)" \
		"0.001 0 101 1 t1 - - - S - - -
0.002 1 100 0 t0 - - - R - - -
0.007 1 103 3 t3 - - 5 R+ - - -
0.0075 1 101 1 t1 6 3 0.5 D 2 t2 1
0.009 1 103 3 t3 0.5 0.5 1.5 S - - 0
0.01 0 102 2 t2 - - 9 S - - -"
}

@test "filters choose runs, and change no figure" {
	same "$(story | pmu-timehist -t 1 | runs tid delay_ms)" $'1 -\n1 3'
	same "$(story | pmu-timehist -p 102,103 -C 0 | runs tid run_ms)" "2 9"
	same "$(story | pmu-timehist --time 0.0072,0.008 | runs tid wait_ms)" "1 6"
}

@test "with one switch missing, times are unknown and not huge" {
	# Thread 1 runs from about 3 to 4 unseen, and is woken again at 900.
	same "$(events <<-'EOF' | pmu-timehist -t 1 | runs wait_ms delay_ms run_ms
		1 0 switch 1 S 0
		2 0 waking 0 1
		4 0 switch 1 S 0
		5 0 waking 0 1
		6 0 switch 0 R 1
		900 0 switch 0 R 1
		901 0 switch 1 S 0
	EOF
	)" $'- - -\n- - -\n- - 1'
}

@test "a second wake-up shows that a whole run is missing" {
	same "$(events <<-'EOF' | pmu-timehist -t 1 | runs wait_ms delay_ms run_ms | tail -1
		1 0 switch 1 S 0
		2 0 waking 0 1
		900 0 waking 0 1
		902 0 switch 0 R 1
		903 0 switch 1 S 0
	EOF
	)" "- 2 1"
}

@test "no time reaches across lost samples" {
	run -0 pmu-timehist < <(events <<-'EOF'
		1 0 switch 1 R 2
		#gap
		900 0 switch 2 S 1
		901 0 switch 1 S 0
		#lost	samples=4
	EOF
	)
	same "$(runs tid delay_ms run_ms <<<"$output")" $'1 - -\n2 - -\n1 - 1'
	contains "$output" $'#lost\tsamples=4'
}

@test "sched_wakeup counts only where there is no sched_waking" {
	wakes() { printf '%s\n' '1 0 switch 1 S 0' "$@" '3 0 wakeup 0 1' '5 0 switch 0 R 1' '6 0 switch 1 S 0' | events; }
	same "$(EVENTS="switch waking wakeup" wakes '2 0 waking 0 1' | pmu-timehist | runs wait_ms delay_ms | tail -1)" "4 3"
	run -0 pmu-timehist -P < <(EVENTS="switch wakeup" wakes)
	same "$(runs delay_ms pre_migration_ms <<<"$output" | tail -1)" "2 -"
	contains "$output" "unknown without the event sched:sched_migrate_task"
}

@test "the summary has sums and percentiles, and a new row for a tid that is used again" {
	awk -v OFMT=%.1f 'BEGIN {
		for (i = 1; i <= 10000; i++) {
			print i * 20, 0, "waking 0 1"
			print i * 20 + (i * 7 % 100 + 1) / 10, 0, "switch 0 R 1"
			print i * 20 + 15, 0, "switch 1", i < 10000 ? "S" : "X", 0
		}
		print "300000 0 wakeup_new 0 1\n300001 0 migrate_task 0 1\n300002 0 switch 0 R 1\n300003 0 switch 1 S 0"
	}' | events >stream
	same "$(pmu-timehist -s -t 1 stream | runs runs run_ms run_min_ms run_avg_ms run_max_ms delay_ms delay_p50_ms delay_p90_ms delay_p99_ms delay_max_ms migrations)" \
		$'10000 99500 5 9.95 14.9 50500 5 9 9.9 10 0\n1 1 1 1 1 2 2 2 2 2 1'
}

@test "sections do not share threads" {
	same "$(cat <(story) <(story) | pmu-timehist | runs tid wait_ms)" \
		"$(story | pmu-timehist | runs tid wait_ms && story | pmu-timehist | runs tid wait_ms)"
}

@test "input without scheduler events, or cut short, fails and says why" {
	run -1 --separate-stderr pmu-timehist < <(EVENTS=waking events </dev/null)
	contains "$stderr" "no sched:sched_switch events"
	run -1 --separate-stderr pmu-timehist < <(story | sed 's/prev_pid/other/')
	contains "$stderr" "stdin:8: the fields of sched:sched_switch are damaged"
	run -1 --separate-stderr pmu-timehist < <(story | head -n -2)
	same "$(columns tid <<<"$output" | wc -l)" 5
	lacks "$output" $'\n#end'
}

@test "live payloads give the runs that their symbolized form does" {
	need_root
	need_system_wide
	unshare -m true || skip "needs a mount namespace for tracefs"
	# shellcheck disable=SC2016 # for the inner shell
	unshare -m sh -c 'mount -t tracefs t /sys/kernel/tracing 2>/dev/null
		exec pmu-sample --sched -o raw -- sh -c "echo \$\$ >pid; exec sleep 0.2"'
	pmu-timehist -P raw >direct
	same "$(symbolize raw | pmu-timehist -P | grep -v '^#')" "$(grep -v '^#' direct)"
	pmu-timehist -t "$(<pid)" raw | columns state | grep -qx S
}
