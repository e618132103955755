#!/usr/bin/env bats
# pmu-count: targets, timing and repeated runs.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; scripts for sh are quoted
load helper

setup_file() {
	cd "$BATS_FILE_TMPDIR" && workload counted -no-pie
}

setup() {
	need_perf
	enter_scratch
	cp "$BATS_FILE_TMPDIR/counted" .
	# Writes to this variable are counted exactly, for any user.
	WRITES=mem:0x$(nm counted | awk '$3 == "counted_variable" { print $1 }')/8:w:u
}

teardown() {
	[[ -z ${SCRATCH:-} ]] || leave_scratch
	[[ -z ${CGROUP:-} ]] || rmdir "$CGROUP"
}

sum() { awk '{ sum += $1 } END { print sum + 0 }'; }
has_rows() { grep -q '^[0-9]' "$1"; }

@test "a command is counted with its threads and children, and without them under -i" {
	same "$(pmu-count -x, -e "$WRITES" ./counted calls=100 fork calls=20 thread calls=3 | cut -d, -f1)" 123
	same "$(pmu-count -x, -i -e "$WRITES" ./counted calls=100 fork calls=20 | cut -d, -f1)" 100
}

@test "the default events are perf's, and -d adds cache events three times over" {
	same "$(pmu-count --records true | columns event | sed 's/:u$//' | paste -sd' ')" \
		'task-clock context-switches cpu-migrations page-faults cycles stalled-cycles-frontend stalled-cycles-backend instructions branches branch-misses'
	same "$(for d in -d -dd -ddd; do pmu-count -x, $d true | wc -l; done | paste -sd' ')" '14 20 22'
}

@test "the exit status is the command's, with -I too, and is no #error" {
	run -3 pmu-count -I 100 --records -- sh -c 'exit 3'
	contains "$output" $'\tstatus=3'
	lacks "$output" '#error'
	run -137 pmu-count -I 100 -- sh -c 'kill -KILL $$'
}

@test "a command that cannot be run is named" {
	run -1 pmu-count -- ./no-such-program
	same "$output" 'pmu-count: cannot run ./no-such-program: No such file or directory'
}

@test "intervals are deltas that add up, with 0 for a task that slept" {
	pmu-count -I 20 -x, -e "$WRITES" -- sh -c './counted calls=100; sleep 0.4; ./counted calls=23' | cut -d, -f2 >counts
	same "$(sum <counts)" 123
	grep -qx 0 counts
	same "$(grep -cv '^[0-9]*$' counts)" 0
}

@test "each interval is written at once, on a multiple of the interval or later" {
	start pmu-count -I 50 -x, -e task-clock -- ./counted wait=go >counts
	await has_rows counts
	touch go
	wait "$PID"
	pmu-count -I 20 --interval-count 5 -x, -e task-clock -- sleep 60 >counts
	same "$(awk -F, '$1 >= NR * 0.02' counts | wc -l) $(wc -l <counts)" '5 5'
}

@test "--timeout ends the command, and that is no failure" {
	run -0 pmu-count --timeout 50 --records -e task-clock -- sleep 60
	contains "$output" $'\tstopped=duration'
	contains "$(pmu-count --timeout 50 -n -- sleep 60 2>&1)" 'seconds user'
	same "$(pmu-count -I 10s --timeout 50 -x, -e task-clock -- sleep 60 | wc -l)" 1
}

@test "-D leaves out what came before it" {
	start pmu-count -D 1s -I 20 -x, -e "$WRITES" -- ./counted calls=100 wait=go calls=7 >counts
	await has_rows counts
	touch go
	wait "$PID"
	same "$(cut -d, -f2 counts | sum)" 7
	run -0 pmu-count -D 60s -x, -e task-clock true
	contains "$output" '<not counted>'
	contains "$output" 'over before the delay'
}

@test "-p counts old and new threads once each, and ends when the process does" {
	start ./counted calls=5 both wait=go calls=100 thread calls=10
	local target=$PID
	await test -e go.ready
	start pmu-count -p "$target" -t "$target" -I 20 -x, -e "$WRITES" >counts
	await has_rows counts
	touch go
	wait "$PID"
	same "$(cut -d, -f2 counts | sum)" 220
}

@test "--per-thread has a row for each thread, and -t only the one" {
	start ./counted thread wait=go calls=100
	local target=$PID thread
	await test -e go.ready
	thread=$(find "/proc/$target/task" -mindepth 1 -maxdepth 1 ! -name "$target" -printf %f)
	start pmu-count -p "$target" --per-thread -I 20 -e "$WRITES" >both
	start pmu-count -t "$thread" -I 20 -e "$WRITES" >one
	await has_rows both
	await has_rows one
	touch go
	wait "${STARTED[@]}"
	same "$(columns scope count <both | sed -n "s/^counted-$thread //p" | sum)" 100
	same "$(columns scope count <both | sed -n "s/^counted-$target //p" | uniq)" 0
	same "$(columns count <one | sum)" 100
}

@test "a process that keeps replacing its threads is counted once" {
	start ./counted churn churn wait=go calls=100
	await test -e go.ready
	start pmu-count -p "$PID" -I 20 -x, -e "$WRITES" >counts
	await has_rows counts
	touch go
	wait "$PID"
	same "$(cut -d, -f2 counts | sum)" 100
}

@test "with no target it counts the whole system until Ctrl-C, and then reports" {
	need_system_wide
	start pmu-count -e "$WRITES" >counts
	await grep -q '^#fields' counts
	kill -INT "$PID"
	wait "$PID"
	same "$(columns scope cpus status <counts)" "all $(getconf _NPROCESSORS_ONLN) ok"
	contains "$(tail -n 1 counts)" stopped=SIGINT
}

@test "-A and -C count on the CPU where it happened" {
	need_system_wide
	local cpu probe=uprobe:./counted:counted_function
	need_root
	cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
	same "$(pmu-count -aA -x, -e $probe -- taskset -c "$cpu" ./counted calls=100 | cut -d, -f1,2 | grep -v ',0$')" "CPU$cpu,100"
	same "$(pmu-count -C "$cpu" -x, -e $probe -- taskset -c "$cpu" ./counted calls=100 | cut -d, -f1)" 100
}

@test "each aggregation names its scopes and accounts for all CPUs" {
	need_system_wide
	local way pattern
	while read -r way pattern; do
		pmu-count -a "--$way" -I 10 --interval-count 1 -x, -e cpu-clock >counts
		same "$(cut -d, -f2 counts | grep -Evxc "$pattern")" 0
		same "$(cut -d, -f3 counts | sum)" "$(getconf _NPROCESSORS_ONLN)"
	done <<-'END'
		per-core S[0-9]+(-D[0-9]+)?-C[0-9]+
		per-die S[0-9]+-D[0-9]+
		per-socket S[0-9]+
		aggr-socket S[0-9]+
		per-node N[0-9]+
	END
}

@test "-a --per-thread shows the threads that ran" {
	need_root
	need_system_wide
	start ./counted wait=never
	await test -e never.ready
	contains "$(pmu-count -a --per-thread --timeout 300 -e task-clock | columns scope)" "counted-$PID"
}

@test "-G counts one cgroup for each event, none for an empty entry, or one for all" {
	need_root
	need_system_wide
	local root name=pmupipe-test-$$-$RANDOM probe=uprobe:./counted:counted_function
	root=$(awk '$3 == "cgroup" && $4 ~ /perf_event/ { v1 = $2 } $3 == "cgroup2" { v2 = $2 } END { print v1 ? v1 : v2 }' /proc/mounts)
	[[ $root ]] && mkdir "$root/$name" || skip "cannot make a cgroup"
	CGROUP=$root/$name
	local work="./counted calls=20; echo \$\$ >$CGROUP/cgroup.procs; exec ./counted calls=100"
	same "$(pmu-count -a -x, -e $probe,$probe -G "$name," -- sh -c "$work" | cut -d, -f1,4 | paste -sd' ')" "100,$name 120,"
	same "$(pmu-count -a -x, -e $probe,$probe -G "$CGROUP" -- sh -c "$work" | cut -d, -f1 | paste -sd' ')" '100 100'
	run -1 pmu-count -a -e cpu-clock -G no-such-cgroup true
	contains "$output" 'cannot open cgroup no-such-cgroup'
}

@test "-r gives the mean and its standard error, and --pre and --post are not counted" {
	echo 0 >n
	pmu-count -r 3 --sync --records -e "$WRITES" --pre './counted calls=7; echo $(($(cat n) + 100)) >n' \
		--post 'echo after >>log' -- sh -c 'exec ./counted calls=$(cat n)' >counts
	same "$(columns count spread <counts)" '200 28.87'
	same "$(wc -l <log)" 3
	contains "$(tail -n 1 counts)" runs=3
}

@test "a run that fails is not hidden by later ones, and a failing --pre stops all" {
	run -4 pmu-count -r 3 -n -- sh -c 'test -e ran || { touch ran; exit 4; }'
	contains "$output" 'sh ended with status 4'
	run -1 pmu-count --pre false -- touch started
	contains "$output" 'the --pre command failed with status 1'
	[[ ! -e started ]]
}

@test "-r 0 shows each whole run, as a section, until Ctrl-C" {
	start pmu-count -r 0 --records -e "$WRITES" -- ./counted calls=100 >counts
	await awk '/^#end/ && ++ends == 2 { found = 1; exit } END { exit !found }' counts
	kill -INT "$PID"
	wait "$PID"
	same "$(columns count <counts | uniq)" 100
	same "$(grep -c '^#end' counts) $(grep -c '^#pmupipe' counts)" "$(grep -vc '^#' counts) $(grep -vc '^#' counts)"
}

@test "-n gives times alone, in any format" {
	same "$(pmu-count -n true 2>&1 | awk '/[0-9]/ { print $2, $3 }' | paste -sd,)" 'seconds time,seconds user,seconds sys'
	same "$(pmu-count -n -x, true | cut -d, -f3 | paste -sd,)" duration_time,user_time,system_time
}

@test "tool events give the time of each interval and the number of CPUs" {
	pmu-count -I 20 --records -e duration_time,num_cpus_online sleep 0.1 >counts
	same "$(columns event count <counts | sed -n 's/^num_cpus_online //p' | uniq)" "$(getconf _NPROCESSORS_ONLN)"
	same "$(columns event count <counts | sed -n 's/^duration_time //p' | sum)" "$(columns time <counts | tail -n 1 | tr -d . | sum)"
}

@test "options that contradict each other are refused" {
	local words message
	while IFS='|' read -r words message; do
		# shellcheck disable=SC2086 # several words
		run -2 pmu-count $words
		contains "$output" "$message"
	done <<-END
		--per-core true|needs CPUs as the target
		--per-thread true|needs -p, -t or -a
		-a -A --per-core|cannot be combined
		-G x true|-G needs CPUs
		-a -e cs,faults,cycles -G x,y|2 entries for 3 events
		-C 0 -p $$|cannot be combined
		--interval-count 2 true|needs -I
		-I 0 true|1 or more milliseconds
		-r 2|needs a command
		-r 2 -I 10 true|cannot be combined
		-n -e cs true|counts no events
		-e {cs,faults}:S true|is for sampling
		-dddd true|up to three times
		-B -x, true|-B is for the report
		-j -x, true|choose one
		--header true|needs -x
		-o f --log-fd 1 true|cannot be combined
		--log-fd 77 true|not open for writing
	END
}
