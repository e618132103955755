#!/usr/bin/env bats
# pmu-sample's payloads, wall-clock time, data addresses, cgroups and ways of draining.
load helper
load sampling

teardown() {
	[[ -z ${CGROUP-} ]] || await rmdir "$CGROUP"
	leave_scratch
}

need_tracepoints() {
	need_root
	pmu-count -e sched:sched_switch true &>/dev/null || skip "this kernel has no tracepoints"
}

# Sets CGROUP to a new cgroup's folder.
make_cgroup() {
	need_root
	local mount
	mount=$(awk '$3 == "cgroup" && $4 ~ /perf_event/ { v1 = $2 } $3 == "cgroup2" { v2 = $2 } END { print v1 ? v1 : v2 }' /proc/mounts)
	[[ -n $mount ]] || skip "no cgroup hierarchy is mounted"
	mkdir "$mount/pmupipe-test-$$" || skip "cannot make a cgroup"
	CGROUP=$mount/pmupipe-test-$$
}

# weight_of STATE PATTERN: the milliseconds of the samples in ./named, in that state, that match.
weight_of() {
	columns period state sym stack <named | awk -v state="$1" -v pattern="$2" \
		'$2 == state && $0 ~ pattern { sum += $1 } END { printf "%d\n", sum / 1e6 }'
}

@test "a tracepoint brings its format and its payloads, one for every hit" {
	need_tracepoints
	pmu-sample -e syscalls:sys_enter_munmap ./acts flood=7000 >raw
	contains "$(grep '^#format' raw)" $'event=syscalls:sys_enter_munmap\tsystem=syscalls'
	length=$(printf '%016x' $((1001 * 65536)) | fold -w2 | tac | tr -d '\n')
	same "$(columns period payload <raw | grep -c "^1 .*$length")" 7
}

@test "tracing write system-wide does not feed on the pipeline" {
	need_tracepoints
	sh -c 'echo $$ >pid; exec pmu-sample -a -e syscalls:sys_enter_write --duration 1' | symbolize | tee named | histo -s comm >/dev/null
	# One write for each tick of 40 ms, or for each full batch of other programs' events.
	own=$(columns pid <named | grep -cx "$(cat pid)")
	((own > 0 && own <= 30 + $(wc -c <named) / 100000))
}

@test "--sched records the whole system's scheduler, and refuses less" {
	need_tracepoints
	pmu-sample --sched ./acts mark=pid fork=1 a >raw
	events=$(awk -F'\t' -v pid="$(cat pid)" '$3 == pid { print $6 }' raw | sort -u)
	contains "$events" sched:sched_switch
	contains "$events" sched:sched_wakeup_new
	run -2 pmu-sample --sched -p $$
	contains "$output" "pmu-timehist --pid"
}

@test "--wall accounts for a thread's whole life, on the CPU and off it" {
	need_tracepoints
	pmu-sample --wall -g -F 1000 ./acts spin=200 sleep=400 | symbolize --no-inline >named
	same "$(columns event <named | sort -u)" wall-clock
	(($(weight_of running acts.spin) >= 150))
	(($(weight_of blocked 'acts.main;.*nanosleep') >= 399))
	same "$(weight_of blocked acts.spin)" 0
}

@test "--wall includes threads that were blocked before it began, and still are at its end" {
	need_tracepoints
	start ./acts mark=up sleep=100000
	await test -e up
	await grep -q '^State:.S' "/proc/$PID/status"
	pmu-sample --wall -g -p "$PID" --duration 0.2 | symbolize --no-inline >named
	same "$(columns state <named)" blocked
	same "$(columns period <named)" "$(sed -n 's/^#end.duration=\([0-9.]*\).*/\1/p' named | tr -d . | sed 's/^0*//')"
	contains "$(columns stack <named)" 'nanosleep'
}

@test "--wall tells waiting for a CPU from being blocked" {
	need_tracepoints
	cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
	taskset -c "$cpu" pmu-sample --wall -g -F 1000 sh -c './acts spin=200 & ./acts spin=200; wait' | symbolize >named
	(($(weight_of runnable acts.spin) >= 200))
	same "$(weight_of blocked acts.spin)" 0
}

@test "-d records the address of each page fault" {
	pmu-sample -d "${EXACT[@]}" ./acts a | symbolize >named
	columns sym addr <named | sed -n 's/^touch_a //p' >addresses
	same "$(sort -u addresses | wc -l)" 100
	same "$(($(tail -n 1 addresses) - $(head -n 1 addresses)))" $((99 * 65536))
}

@test "what the event or the hardware lacks is named" {
	run -1 pmu-sample -b -e cpu-clock:u true
	contains "$output" branch
	run -1 pmu-sample --call-graph lbr -e cpu-clock:u true
	contains "$output" branch
	run -0 --separate-stderr pmu-sample -W "${EXACT[@]}" true
	contains "$stderr" "page-faults:u has no weights"
}

@test "branch filters become the kernel's flags" {
	while read -r flags options; do
		# shellcheck disable=SC2086 # several words
		contains "$(pmu-sample -v $options -e cpu-clock:u true 2>&1)" "branch_sample_type=$flags"
	done <<-'END'
		0x8 -b
		0x11 -j any_call,u
		0xa -j k
		0x1460 -j any_ret,ind_call,cond,ind_jmp
		0xc801 --call-graph lbr
		0x2c801 --call-graph lbr --stitch-lbr
	END
}

@test "-G keeps to a cgroup, and --all-cgroups names each sample's" {
	make_cgroup
	script="./acts a; sh -c 'echo \$\$ >$CGROUP/cgroup.procs; exec ./acts b'"
	pmu-sample -G "${CGROUP##*/}" "${EXACT[@]}" sh -c "$script" >raw
	same "$(touches raw)" "b=200"
	pmu-sample --all-cgroups "${EXACT[@]}" sh -c "$script" | symbolize >named
	same "$(tally sym cgroup <named | grep "${CGROUP##*/}" | grep touch_)" "200 touch_b /${CGROUP##*/}"
}

@test "--namespaces gives each sample its cgroup namespace" {
	need_root
	unshare -C true || skip "needs cgroup namespaces"
	pmu-sample --namespaces "${EXACT[@]}" sh -c './acts a; unshare -C ./acts b' | symbolize >named
	ours=$(printf '%d/0x%x' "$(stat -Lc %d /proc/self/ns/cgroup)" "$(stat -Lc %i /proc/self/ns/cgroup)")
	same "$(tally sym cgroup_id <named | grep touch_a)" "100 touch_a $ours"
	same "$(columns sym cgroup_id <named | grep -v "$ours" | grep -c 'touch_b [0-9]*/0x')" 200
}

@test "-u takes one user's processes" {
	need_root
	uid=$((3000000 + $$))
	start setpriv --reuid="$uid" ./acts mark=up await=go b
	start ./acts await=go a
	await test -e up
	start pmu-sample -u "$uid" "${EXACT[@]}" -o raw
	await began raw
	touch go
	wait "$PID"
	same "$(touches raw)" "b=200"
}

@test "-r raises the sampler's priority, and not the command's" {
	chrt -f 1 true || skip "needs real-time priority"
	# shellcheck disable=SC2016 # for the inner shell
	run -0 pmu-sample -r 7 "${EXACT[@]}" -o raw sh -c 'chrt -p $PPID; chrt -p $$'
	contains "${lines[0]}${lines[1]}" "SCHED_FIFO"
	contains "${lines[1]}" ": 7"
	contains "${lines[2]}" SCHED_OTHER
}

@test "a time-out in reading mappings is reported" {
	start ./acts maps=60000 mark=up await=never
	await test -e up
	run -0 --separate-stderr pmu-sample "${EXACT[@]}" -p "$PID" --proc-map-timeout 1 --duration 0.01
	contains "$stderr" "timed out"
	contains "$output" $'#note\ttext=reading the mappings of 1 processes timed out'
}

@test "several threads read the same running processes as one does" {
	for name in 1 2 3 4 5; do
		start ./acts mark=up$name await=never
		await test -e up$name
		pids+=${pids:+,}$PID
	done
	maps() { pmu-sample "${EXACT[@]}" -p "$pids" --duration 0.01 "$@" | grep '^#mmap'; }
	same "$(maps --num-thread-synthesize 3)" "$(maps)"
	same "$(maps | grep -c '/acts$')" 5
}

@test "several threads drain without loss or disorder" {
	pmu-sample --drain-threads 2 "${EXACT[@]}" sh -c './acts flood=50000 a & ./acts flood=50000 b; wait' >raw
	columns time <raw | sort -c -n
	same "$(touches raw)" "a=100 b=200 flood=100000"
	# A sample that was overtaken would have been given its predecessor's time.
	(($(columns time <raw | uniq -d | wc -l) < 500))
}

@test "--overwrite keeps the latest samples, named, for SIGUSR2 and for the end" {
	start pmu-sample --overwrite -m 1M "${EXACT[@]}" -o raw \
		./acts a pace=$((20000 * $(nproc --all))) b mark=up await=go c
	await test -e up
	same "$(grep -vc '^#' raw)" 0
	kill -USR2 "$PID"
	await eval '[[ $(touches raw 2>/dev/null) == b=200* ]]'
	touch go
	wait "$PID"
	contains "$(touches raw)" "b=200 c=300 flood="
	lacks "$(touches raw)" "a="
}

@test "a group's leader samples its members' counts" {
	pmu-sample -i -e '{page-faults:u,minor-faults:u}:S' -c 100 ./acts flood=10000 | symbolize >named
	for event in page-faults minor-faults; do
		sum=$(columns event period <named | awk -v event="$event" 'index($1, event) == 1 { sum += $2 } END { print sum }')
		((sum >= 9800 && sum <= 10200))
	done
	same "$(columns event <named | grep -c minor)" "$(columns event <named | grep -c page-)"
}
