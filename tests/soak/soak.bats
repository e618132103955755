#!/usr/bin/env bats
# Long runs, and rules about time that only a quiet machine can be held to.
load ../helper
load ../sampling

RECORDS=100000000
PROCESSES=100000
PROGRAMS=50000
CHURN_SECONDS=600

note() { echo "#   $*" >&3; }

# watch_memory SESSION: each second until it has no tool left, a line "TOOL KB" for each of them.
watch_memory() {
	await pgrep -s "$1" -x histo >/dev/null
	# shellcheck disable=SC2009 # pgrep gives no sizes
	while ps -s "$1" -o comm=,rss= | grep -E '^(pmu-[a-z]+|symbolize|histo|fmt) '; do
		sleep 1
	done
}

# median <NUMBERS
median() { sort -n | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }

# is_level LOG TOOL...: compares the peak of the first half, since tables are swept only now and
# then, with the median of the last fifth, which is blind to a queue that was full for a moment.
is_level() {
	local tool sizes fifth early late status=0
	for tool in "${@:2}"; do
		mapfile -t sizes < <(awk -v tool="$tool" '$1 == tool { print $2 }' "$1")
		fifth=$((${#sizes[@]} / 5))
		early=$(printf '%s\n' "${sizes[@]:0:5*fifth/2}" | sort -n | tail -n 1)
		late=$(printf '%s\n' "${sizes[@]:4*fifth}" | median)
		note "$tool: $early KB early, $late KB late"
		((fifth > 0 && late <= early + early / 20 + 512)) || status=1
	done
	return "$status"
}

# soak SYM COUNT COMMAND: the shell command's page faults, of which COUNT are in SYM, go through the
# pipeline.
soak() {
	start setsid sh -c "pmu-sample ${EXACT[*]} sh -c '$3' | symbolize | histo | tee histogram | fmt" >table 2>errors
	watch_memory "$PID" >memory
	wait "$PID"
	delivered=$(columns sym samples <histogram | awk -v sym="$1" '$1 == sym { sum += $2 } END { print sum }')
	lost=$(sum_of lost samples <histogram)
	note "$delivered samples in $1 and $lost lost, in $SECONDS s"
	((delivered <= $2 && delivered + lost >= $2 && lost < $2 / 100))
	grep -q "$1" table
	is_level memory pmu-sample symbolize histo fmt
}

@test "100 million records go through the pipeline in level memory" {
	soak touch_flood "$RECORDS" "./acts flood=$RECORDS"
}

@test "so do 100,000 processes" {
	soak touch_a $((100 * PROCESSES)) "yes a | head -n $PROCESSES | xargs -n 1 ./acts"
}

@test "and 50,000 different programs, which replace each other" {
	workload acts -Wl,--build-id=none
	chmod 700 .
	soak touch_a $((100 * (PROGRAMS + 2))) "bash $ROOT/tests/workloads/disposable.bash $PROGRAMS ./acts a"
}

@test "pmu-top and histo -d stay level through ten minutes of processes that come and go" {
	cat >churn <<-'END'
		#!/usr/bin/env bash
		# 20 a second by the clock: memory follows what is alive, so the pace must be steady.
		while ((SECONDS < $1)); do
			./acts "name=job$((++count))" a thread=1 b
			while ((count > 20 * SECONDS)); do sleep 0.1; done
		done
		echo "$count" >"$2"
	END
	chmod +x churn
	local sampling='-e page-faults:u -c 10 -g' view='-d 1 -g -s pid,comm,dso,sym'
	start setsid sh -c "pmu-sample $sampling ./churn $CHURN_SECONDS piped | symbolize | histo $view | fmt | grep -c touch_b" >count
	local pipeline=$PID
	start watch_memory "$pipeline" >pipeline-memory
	# With time to spare, since pmu-top stays on the screen when its command has ended.
	tmux -S socket new-session -d -x 120 -y 100 "pmu-top $sampling $view ./churn $((2 * CHURN_SECONDS)) shown"
	STARTED+=("$(tmux -S socket display-message -p '#{pid}')")
	start watch_memory "$(tmux -S socket display-message -p '#{pane_pid}')" >top-memory
	wait "$pipeline"
	contains "$(tmux -S socket capture-pane -p)" " job"
	tmux -S socket send-keys q
	wait "$PID"
	note "$(cat piped) processes; the pipeline, and then pmu-top with its stages:"
	is_level pipeline-memory pmu-sample symbolize histo fmt || grew=pipeline
	is_level top-memory pmu-top pmu-sample symbolize histo || grew+=" pmu-top"
	same "${grew-}" ""
}

@test "a reader that pauses for 5 s loses nothing at 4 kHz, with stacks" {
	pmu-sample -e cpu-clock:u -F 4000 -g ./acts spin=6000 | { sleep 5 && cat; } >raw
	note "$(grep -vc '^#' raw) samples"
	same "$(sum_of lost samples <raw)" 0
	(($(grep -vc '^#' raw) > 6 * 4000 * 9 / 10))
}

@test "a sampler that is killed has written all but its last 100 ms" {
	start pmu-sample -e cpu-clock:u ./acts spin=60000 >raw
	sleep 2
	killed=$EPOCHREALTIME
	kill -KILL "$PID"
	finish "$PID"
	began=$(date +%s.%N -d "$(grep -oP '^#run.*\tutc=\K[^\t]+' raw)")
	first=$(grep -oP '^#run.*\ttime=\K[^\t]+' raw)
	missing_ms=$(columns time <raw | awk -v start="$first" -v ran="$killed $began" '
		{ last = $1 } END { split(ran, at); printf "%d", 1000 * (at[1] - at[2] - (last - start)) }')
	note "the last $missing_ms ms are missing"
	((missing_ms <= 100))
}

@test "500 compiler runs under 256 descriptors cost no more opens of the compiler than 20 do" {
	echo 'int x;' >tiny.c
	ulimit -n 256
	opens() {
		strace -f -b execve -y -e trace=open,openat,openat2 -o calls "$@" >out 2>errors
		grep -c '/cc1>$' calls
	}
	for runs in 20 500; do
		counts[runs]=$(opens pmu-sample -e page-faults:u -c 50 -g -o raw sh -c "seq $runs | xargs -I N cc -c tiny.c")
		counts[runs]+=" $(opens symbolize raw)"
	done
	note "opens by pmu-sample and by symbolize: ${counts[500]}"
	same "${counts[500]}" "${counts[20]}"
	same "$(columns dso <out | grep -cx '\[unknown\]')" 0
}
