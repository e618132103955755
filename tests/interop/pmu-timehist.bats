#!/usr/bin/env bats
load ../helper

@test "times equal those of perf sched timehist" {
	need_root
	unshare -m sh -c 'mount -t tracefs t /sys/kernel/tracing 2>/dev/null
		exec perf sched record -q -N -o perf.data -- perf bench sched pipe -l 2000'
	# Both in whole microseconds. perf has 0 for what is unknown, and before version 6.11 for the
	# delay of a thread that was preempted.
	perf sched timehist -i perf.data 2>/dev/null |
		awk '$1 ~ /^[0-9]+\.[0-9]+$/ { print $(NF - 2), $(NF - 1), $NF }' >theirs
	pmu-import perf.data | pmu-timehist |
		awk -F'\t' -v OFS='\t' '!/^#/ { print $5, $6, $10 == "" ? "" : $7, $8 }' | paste - theirs |
		awk -F'\t' '$1 == "sched-pipe" {
			split($5, theirs, " ")
			for (i = 1; i <= 3; i++)
				if ($(i + 1) != "")
					print (substr($(i + 1), 1, length($(i + 1)) - 3) == theirs[i] ? "equal" : $0)
		}' >verdicts
	same "$(sort -u verdicts | head)" equal
	(($(wc -l <verdicts) > 3000))
}
