#!/usr/bin/env bats
# With nobody watching: cron's conditions, and what is left when a tool has ended.
# shellcheck disable=SC2154 # run sets stderr
load helper
load sampling

# cron LINE: with no environment but the line's own PATH, no terminal and no standard input.
cron() {
	env -i setsid -w /bin/sh -c "exec <&-; export PATH=$BIN:/usr/bin:/bin; $1"
}

# Samples in a stripped libc would earn a warning. A period of 100 steps over the start-up.
@test "under cron a good run says nothing" {
	while read -r line; do
		run -0 --separate-stderr cron "$line"
		same "$line: $stderr" "$line: "
	done <<-EOF
		pmu-sample -e page-faults:u -c 100 -g ./acts a b | symbolize | zstd -q >kept.zst
		zstdcat kept.zst | histo | pmu-fmt >table
		zstdcat kept.zst | pmu-fmt --flame >flame.svg
		pmu-sample ${EXACT[*]} --duration 0.1 -o raw ./acts await=never
		pmu-sample ${EXACT[*]} ./acts a | symbolize --srcline >named
		pmu-annotate named | pmu-fmt >listing
		pmu-diff named named | pmu-fmt >diff
		pmu-top <named >top
		pmu-count -e page-faults:u --records --append -o counts ./acts a
		pmu-count -e page-faults:u -x, -I 50 --timeout 100 ./acts await=never >csv
		pmu-list | pmu-fmt >events
		echo 'main;f 1' | pmu-import --from folded | histo | pmu-fmt >imported
	EOF
	grep -q touch_b table
	grep -q touch_a top
}

@test "under cron a bad run fails and says why, with no pipefail" {
	while read -r line; do
		run ! --separate-stderr cron "$line"
		same "$line: ${#stderr_lines[@]}" "$line: 1"
	done <<-EOF
		pmu-sample -e nosuch ./acts a | symbolize | histo | pmu-fmt
		pmu-sample ${EXACT[*]} ./missing | symbolize | pmu-annotate | pmu-fmt
		pmu-sample ${EXACT[*]} -o missing/raw ./acts a
		pmu-sample ${EXACT[*]} ./acts a >&-
		pmu-count -e nosuch --records ./acts a | pmu-fmt
		pmu-count -e page-faults:u -o /dev/full ./acts a
		pmu-import missing | symbolize | pmu-timehist | pmu-fmt
		pmu-diff missing missing | pmu-fmt
		pmu-list >/dev/full
		symbolize
		histo
		pmu-fmt
		pmu-annotate
		pmu-timehist
		pmu-import
	EOF
}

@test "the crontab's sampling line keeps a private recording, and fails if the sampler does" {
	need_system_wide
	line=$(sed -n "s|^0 \* \* \* \* root ||; T; s|\\\\%|%|g; s|duration 60|duration 0.1|; s|/var/log|$SCRATCH|gp" "$ROOT/docs/examples/crontab")
	echo "$line" >good
	echo "${line/-a/-a -e nosuch}" >bad
	run -0 cron "bash good"
	same "$output $(stat -c %a pmupipe/*.zst)" " 600"
	zstdcat pmupipe/*.zst >kept
	contains "$(grep '^#fields' kept)" $'\tsym\t'
	contains "$(tail -n 1 kept)" "#end"
	run -2 cron "bash bad"
}

@test "with all three standard streams closed, no message lands in the output file" {
	cron "pmu-sample ${EXACT[*]} -o raw sh -c './acts a; echo noise; echo noise >&2; true' >&- 2>&-"
	same "$(touches raw)" a=100
	run -1 grep -x noise raw
}

session_is_empty() { ! pgrep -s "$1" -r D,R,S,T; }

# leaves_nothing COMMAND...: once it has made the file "up", it gets each signal in turn.
leaves_nothing() {
	local signal
	mkdir -p home
	for signal in INT TERM HUP QUIT KILL; do
		rm -f up
		start setsid env --default-signal HOME="$PWD/home" TMPDIR="$PWD/home" "$@" >out 2>errors
		await test -e up
		kill "-$signal" "$PID"
		await ended "$PID"
		finish "$PID"
		await session_is_empty "$PID" >left
		same "$(ls -A home)" ""
	done
}

@test "whatever ends a source, its command and its hooks end too" {
	ulimit -c 0
	leaves_nothing pmu-sample "${EXACT[@]}" -g ./acts mark=up await=never
	leaves_nothing pmu-count -e page-faults:u ./acts mark=up await=never
	leaves_nothing pmu-count -e page-faults:u --pre 'exec ./acts mark=up await=never' true
	leaves_nothing pmu-top --stdio -e page-faults:u ./acts mark=up await=never
}

@test "a source that stops a script stops its jobs too, but no daemon" {
	cat >script <<-'END'
		setsid ./acts mark=detached await=go mark=survived &
		sh -c './acts mark=up await=never; :'
		:
	END
	for source in "pmu-sample ${EXACT[*]}" 'pmu-count -e page-faults:u'; do
		rm -f up detached go survived
		# shellcheck disable=SC2086 # several words
		start setsid $source sh script >out 2>errors
		await test -e up -a -e detached
		kill "$PID"
		finish "$PID"
		touch go
		await session_is_empty "$PID" >left
		await test -e survived
	done
}

@test "whatever ends a filter, the programs that it asks end too" {
	ulimit -c 0
	pmu-sample "${EXACT[@]}" -o raw ./acts a
	symbolize raw >named
	printf '#!/bin/sh\nexec ./acts mark=up await=never\n' >stuck
	chmod +x stuck
	leaves_nothing symbolize --srcline --addr2line ./stuck raw
	leaves_nothing pmu-annotate --disassemblers objdump --objdump ./stuck named
}

@test "a run that cannot start leaves no file" {
	run ! pmu-sample "${EXACT[@]}" -o raw ./missing
	run ! pmu-count -e page-faults:u -o counts ./missing
	run ! pmu-count -e nosuch -o counts true
	[[ ! -e raw && ! -e counts ]]
}

@test "tracing the scheduler system-wide does not feed on the pipeline" {
	need_system_wide
	pmu-count -e sched:sched_switch true &>/dev/null || skip "this kernel has no tracepoints"
	pmu-sample --sched --duration 1 | sh -c 'echo $$ >pid; exec symbolize' >named
	# It is woken for each tick of 40 ms, or for each pipeful of other programs' events.
	woken=$(grep -P '^#|\tsched:sched_waking\t' named | columns args | grep -c ";pid=$(cat pid);")
	((woken > 0 && woken <= 100 + $(wc -c <named) / 8192))
}
