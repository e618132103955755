#!/usr/bin/env bats
# What pmu-sample watches, and how it is told to.
load helper
load sampling

@test "a command is sampled exactly, with its threads and children" {
	pmu-sample "${EXACT[@]}" -- sh -c './acts a thread=1 b fork=1 c; ./acts a' >raw
	same "$(touches raw)" "a=200 b=200 c=300"
}

@test "the same holds for a user with no privilege" {
	need_nobody
	as_nobody pmu-sample "${EXACT[@]}" ./acts a thread=1 b fork=1 c >raw 2>err
	same "$(touches raw)" "a=100 b=200 c=300"
	same "$(cat err)" ""
}

@test "sampling starts at the exec, under the command's name" {
	pmu-sample -e page-faults -c 1 ./acts a >raw 2>/dev/null
	same "$(columns comm <raw | sort -u)" acts
}

@test "-i leaves out threads and children" {
	pmu-sample -i "${EXACT[@]}" ./acts a thread=1 b fork=1 c >raw
	same "$(touches raw)" "a=100"
}

@test "-c N takes one sample in N, weighing N" {
	cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
	pmu-sample -e page-faults:u -c 10 ./acts pin="$cpu" a flood=5000 | symbolize >named
	same "$(tally sym period <named | grep touch_flood)" "500 touch_flood 10"
}

@test "-F sets the rate, and with it the period" {
	pmu-sample -e cpu-clock:u -F 500 ./acts spin=200 >raw
	contains "$(cat raw)" $'#event\tname=cpu-clock:u\tunit=ns\tfreq=500'
	same "$(columns period <raw | sort -u)" 2000000
}

@test "-F max is the kernel's limit, and a higher rate is lowered aloud" {
	top=$(cat /proc/sys/kernel/perf_event_max_sample_rate)
	contains "$(pmu-sample -e cpu-clock:u -F max true)" "freq=$top"
	run -0 --separate-stderr pmu-sample -e cpu-clock:u -F 99999999 true
	contains "$output" "freq=$top"
	contains "$stderr" perf_event_max_sample_rate
}

@test "the default is cycles, or cpu-clock where there is no PMU, at 4000 Hz" {
	pmu-sample true 2>/dev/null | grep -E $'^#event\tname=(cycles|cpu-clock)(:u)?\t.*freq=4000$'
}

@test "each event keeps its own samples" {
	pmu-sample -e '{page-faults:u,minor-faults:u}' -c 1 ./acts b | symbolize >named
	same "$(tally event sym <named | grep touch_)" $'200 minor-faults:u touch_b\n200 page-faults:u touch_b'
}

@test "-C keeps the command's samples on those CPUs, named though it was loaded elsewhere" {
	taskset -c 0,1 true && (($(nproc) > 1)) || skip "needs CPUs 0 and 1"
	taskset -c 0 pmu-sample -C 1 "${EXACT[@]}" ./acts a pin=1 b pin=0 c >raw
	same "$(touches raw)" "b=200"
	same "$(columns cpu <raw | sort -u)" 1
}

@test "samples of several CPUs come in time order" {
	pmu-sample "${EXACT[@]}" sh -c './acts flood=20000 & ./acts flood=20000; wait' >raw
	columns time <raw | sort -c -n
	same "$(touches raw)" "flood=40000"
}

@test "-p takes running processes, follows what they start, and ends with them" {
	start ./acts name=one mark=up1 await=go a thread=1 b
	one=$PID
	start ./acts name=two thread=3 mark=up2 await=go c fork=1 a
	two=$PID
	await test -e up1 -a -e up2
	start pmu-sample "${EXACT[@]}" -p "$one,$two" -o raw
	await began raw
	touch go
	wait "$PID"
	same "$(symbolize raw | tally comm sym | grep touch_)" \
		$'100 one touch_a\n200 one touch_b\n100 two touch_a\n300 two touch_c'
}

@test "-t takes one thread of a process" {
	start ./acts thread=3 mark=tid await=go b c
	await test -e tid
	start pmu-sample "${EXACT[@]}" -t "$(cat tid)" -o raw
	await began raw
	touch go
	wait "$PID"
	same "$(touches raw)" "b=200"
}

@test "a process that keeps replacing its threads is sampled once, and named" {
	start ./acts mark=up relay=go
	target=$PID
	await test -e up
	start pmu-sample "${EXACT[@]}" -p "$target" -o raw
	await began raw
	touch go
	wait "$PID"
	same "$(touches raw)" "c=300"
}

@test "a process with 50,000 mappings is named" {
	start ./acts maps=50000 mark=up await=go b
	target=$PID
	await test -e up
	start pmu-sample "${EXACT[@]}" -p "$target" -o raw
	await began raw
	touch go
	wait "$PID"
	same "$(touches raw)" "b=200"
}

@test "-a sees old and new processes, and is the default with no target" {
	need_system_wide
	start ./acts name=old mark=up await=go a mark=finished
	old=$PID
	await test -e up
	start pmu-sample "${EXACT[@]}" -o raw
	await began raw
	./acts mark=new b
	touch go
	await test -e finished
	kill -TERM "$PID"
	wait "$PID"
	awk -F'\t' -v old="$old" -v new="$(cat new)" '/^#/ || $3 == old || $3 == new' raw >ours
	same "$(touches ours)" "a=100 b=200"
}

@test "-a with a command lasts as long as the command" {
	need_system_wide
	run -4 pmu-sample -a "${EXACT[@]}" -o raw ./acts mark=pid c exit=4
	same "$(awk -F'\t' -v pid="$(cat pid)" '/^#/ || $3 == pid' raw | touches)" "c=300"
}

@test "a user falls back to user mode and is told; -a is refused with the cure" {
	need_nobody
	run -0 --separate-stderr as_nobody pmu-sample -e page-faults -c 1 ./acts a
	contains "$stderr" "user mode only"
	contains "$output" $'#event\tname=page-faults:u'
	contains "$output" $'#note\ttext=user mode only'
	run -1 --separate-stderr as_nobody pmu-sample -a
	contains "$stderr" "sudo $SCRATCH/.bin/pmu-sample"
	contains "$stderr" "kernel.perf_event_paranoid=0"
	contains "$stderr" cap_perfmon
	run -1 --separate-stderr as_nobody pmu-sample -e page-faults:k true
	contains "$stderr" "watching the kernel"
}

@test "-m takes pages or a size, and rounds up to a power of two" {
	contains "$(pmu-sample -v -m 300K "${EXACT[@]}" true 2>&1)" "rings of 512 KiB"
	contains "$(pmu-sample -v -m 3 "${EXACT[@]}" true 2>&1)" "rings of $(($(getconf PAGESIZE) * 4 / 1024)) KiB"
}

@test "rings shrink to fit locked memory, aloud if their size was asked for" {
	need_nobody
	run -0 --separate-stderr as_nobody prlimit --memlock=0:0 pmu-sample -m 64M "${EXACT[@]}" ./acts a
	contains "$stderr" "locked memory"
	same "$(touches <<<"$output")" "a=100"
}

@test "--call-graph fp follows frame pointers, and --max-stack marks its cut" {
	pmu-sample --call-graph fp "${EXACT[@]}" ./acts b | symbolize --no-inline >named
	same "$(grep -c $';acts`main;acts`perform;acts`touch_b$' named)" 200
	pmu-sample --call-graph fp --max-stack 2 "${EXACT[@]}" ./acts b | symbolize --no-inline >named
	same "$(tally stack <named | grep touch_b)" '200 [truncated];acts`perform;acts`touch_b'
}

@test "odd thread names stay whole" {
	pmu-sample "${EXACT[@]}" ./acts name=$'#a\tb\n\xff =1+1' b | symbolize >named
	same "$(awk -F'\t' '$11 == "touch_b" { print $5 }' named | uniq)" '\x23a\tb\n\xff =1+1'
}

@test "the source exits with the command's status, which is no #error" {
	run -3 pmu-sample "${EXACT[@]}" ./acts exit=3
	contains "${lines[-1]}" status=3
	lacks "$output" '#error'
	run -137 pmu-sample "${EXACT[@]}" sh -c 'kill -KILL $$'
	contains "${lines[-1]}" status=137
}

@test "the command's output never enters the records" {
	run -0 --separate-stderr pmu-sample "${EXACT[@]}" printf 'he%s\n' llo
	same "$stderr" hello
	lacks "$output" hello
	run -0 --separate-stderr pmu-sample "${EXACT[@]}" -o raw echo hello
	same "$output" hello
}

@test "the command keeps its limits, signals and descriptors" {
	probe='ulimit -Sn; ulimit -Sl; grep -E "^Sig(Ign|Blk)" /proc/self/status; ls /proc/self/fd'
	ulimit -Sn 500
	same "$(pmu-sample "${EXACT[@]}" -o raw sh -c "$probe")" "$(sh -c "$probe")"
}

@test "--duration ends the run and the command, with status 0" {
	pmu-sample "${EXACT[@]}" --duration 0.3 ./acts mark=pid await=never >raw
	contains "$(tail -n 1 raw)" stopped=duration
	lacks "$(tail -n 1 raw)" status=
	[[ ! -e pid ]] || ended "$(cat pid)"
}

@test "-o makes a private file, and a run that cannot start destroys nothing" {
	echo precious >old
	run -1 pmu-sample "${EXACT[@]}" -o old ./missing
	same "$output" "pmu-sample: cannot run ./missing: No such file or directory"
	same "$(cat old)" precious
	run -1 pmu-sample "${EXACT[@]}" -o new ./missing
	[[ ! -e new ]]
	pmu-sample "${EXACT[@]}" -o old ./acts a
	same "$(stat -c %a old) $(touches old)" "600 a=100"
}

@test "a file made under sudo belongs to the caller" {
	need_root
	SUDO_UID=65534 SUDO_GID=65534 pmu-sample "${EXACT[@]}" -o raw true
	same "$(stat -c %u:%g raw)" 65534:65534
}

@test "bad usage names its cause, with status 2" {
	while IFS='|' read -r arguments message; do
		# shellcheck disable=SC2086 # several words
		run -2 --separate-stderr pmu-sample $arguments
		contains "$stderr" "$message"
	done <<-'END'
		-F fast true|--freq takes
		-F 99 -c 5 true|both set the rate
		-c 0 true|--count takes
		-m 1T true|--mmap-pages takes
		-g -m 1 true|-m is too small
		-C 3-1|not a list of CPUs
		-C 8000|CPU 8000 is not online
		-p x|not a list of ids
		-a -p 1|cannot be combined
		-a -i|-i needs
		--call-graph guess true|--call-graph takes
		--max-stack 5 true|needs -g
		--duration soon|--duration takes
		-e cs,cs true|named twice
		--nonsense|unknown or ambiguous option
	END
	run -1 pmu-sample -p 2147483647
	contains "$output" "there is no process"
}

@test "a terminal gets a progress line, and cron gets silence" {
	start script -qfec "pmu-sample ${EXACT[*]} -o raw ./acts a await=go" screen >/dev/null
	await grep -qs 'samples, 0 lost; Ctrl-C stops' screen
	touch go
	wait "$PID"
	same "$(env -i "$BIN/pmu-sample" "${EXACT[@]}" -o raw ./acts spin=300 <&- 2>&1)" ""
}
