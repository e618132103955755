#!/usr/bin/env bats
# pmu-import on what the installed perf writes.
load ../helper

setup() {
	need_perf
	enter_scratch
	# perf's build-id cache is under it.
	export HOME=$SCRATCH
	workload faults
}

EXACT=$'100 touch_100\n200 touch_200\n300 touch_300'

record() { perf record -q -e page-faults:u -c 1 "$@"; }
touches() { symbolize | tally sym | grep touch_; }

@test "files, pipes, compression and folders all give the exact counts" {
	local options
	for options in "" -z "-k monotonic" --buildid-mmap --no-buildid --threads "--threads -z" \
		"-g --user-callchains" "-d -W" --overwrite --switch-events; do
		rm -rf perf.data
		# shellcheck disable=SC2086 # several words
		record $options -o perf.data ./faults
		same "$options $(pmu-import perf.data | touches)" "$options $EXACT"
	done
	same "$(record -o - ./faults | pmu-import - | touches)" "$EXACT"
	same "$(record -z -o - ./faults | pmu-import - | touches)" "$EXACT"
}

@test "a program that has been rebuilt is named from perf's cache, or not at all" {
	record -o cached.data ./faults
	record -o - ./faults >piped.data
	rm faults
	workload faults -Dtouch_100=impostor
	same "$(pmu-import cached.data | touches)" "$EXACT"
	rm -r .debug
	same "$(pmu-import cached.data | symbolize | tally dso sym | grep -c 'impostor\|touch_')" 0
	same "$(pmu-import piped.data | symbolize | tally dso sym | grep -c 'impostor\|touch_')" 0
}

@test "a program that is replaced during the recording is not named from its successor" {
	cc -O1 -D_GNU_SOURCE -Dtouch_100=impostor -o successor "$ROOT/tests/workloads/faults.c"
	cp faults original
	# Or the cache would hold links to the files that are overwritten.
	record() { perf record -q -N -e page-faults:u -c 1 "$@"; }
	local replace
	for replace in "rm faults; cp successor faults" "cp successor new; mv new faults" \
		"sleep 2; cp successor faults"; do
		record -o perf.data sh -c "cp original faults; ./faults; $replace"
		lacks "$(pmu-import perf.data | symbolize | tally sym)" impostor
	done
	record -o perf.data sh -c 'rm faults; cp original faults; ./faults'
	same "$(pmu-import perf.data | touches)" "$EXACT"
}

@test "kernel samples have perf's names, with its cache and without" {
	need_system_wide
	perf record -q -e page-faults:k -c 1 -o perf.data dd if=/dev/zero of=/dev/null bs=4M count=1 status=none
	perf script -F ip,sym -i perf.data | awk '{ print $2 }' >theirs
	[[ -s theirs ]]
	pmu-import perf.data | symbolize | columns sym | cmp - theirs
	rm -r .debug
	pmu-import perf.data | symbolize | columns sym | cmp - theirs
}

@test "a killed perf leaves samples with names, marked incomplete" {
	# shellcheck disable=SC2016 # for the inner shell
	record -m 8 -o perf.data sh -c './faults 50; sleep 0.2; kill -KILL $PPID' || true
	run -1 --separate-stderr pmu-import perf.data
	# shellcheck disable=SC2154 # set by run
	contains "$stderr" "perf was killed"
	contains "$(touches <<<"$output")" touch_100
}

@test "what was delivered and what was lost add up" {
	record -m 1 -o perf.data ./faults 100 2>/dev/null
	pmu-import perf.data | awk -F'\t' '
		!/^#/ { all++ }
		$1 == "#lost" { sub(/.*=/, "", $3); all += $3 }
		END { print all }' >all
	(($(<all) >= 60000 && $(<all) < 60200))
}

@test "a group's members get perf's periods" {
	perf record -q -e '{page-faults:u,task-clock:u}:S' -c 10 -o perf.data ./faults
	same "$(pmu-import perf.data | columns period event)" \
		"$(perf script -F period,event -i perf.data | awk '{ sub(/:$/, "", $2); print $1, $2 }')"
}

@test "perf script's text gives the same profile as its file" {
	record -g --user-callchains -o perf.data ./faults
	local fields
	for fields in "" "-F +pid,+srcline --header" "-G" "-F comm,tid,event,ip,sym,dso" --show-mmap-events; do
		# shellcheck disable=SC2086 # several words
		same "$(perf script $fields -i perf.data | pmu-import --from script | touches)" "$EXACT"
	done
}

@test "a tracepoint's fields have perf's counts, from a file and from a pipe" {
	need_root
	traced() {
		unshare -m sh -c 'mount -t tracefs t /sys/kernel/tracing 2>/dev/null; exec "$@"' - \
			perf record -q -e sched:sched_switch "$@" sh -c 'sleep 0.01; sleep 0.01'
	}
	traced -o file.data
	traced -o - >pipe.data
	local file
	for file in file.data pipe.data; do
		same "$(pmu-import $file | symbolize | histo -s prev_comm | columns samples prev_comm | sort)" \
			"$(perf script -F trace -i $file | sed -E 's/^ *(prev_comm=)?([^ :]*).*/\2/' |
				sort | uniq -c | sed 's/^ *//' | sort)"
	done
}

@test "another user's JIT map is read only with --force, which the report says" {
	need_root
	workload jit
	# shellcheck disable=SC2016 # for the inner shell
	record -o perf.data sh -c 'echo $$ >pid; exec ./jit late'
	chown 65534 "/tmp/perf-$(<pid).map"
	pmu-import perf.data | symbolize >plain
	pmu-import --force perf.data | symbolize >forced
	rm "/tmp/perf-$(<pid).map"
	contains "$(tally dso sym <plain)" '300 [jit] [unknown]'
	contains "$(grep '^#unnamed' plain)" --force
	contains "$(tally dso sym <forced)" '300 [jit] last'
}
