#!/usr/bin/env bats
# The rules that make a pipeline as trustworthy as one program.
load helper
load sampling

# job PIPELINE: starts it as a shell's foreground job, with its table in out and messages in err.
job() {
	start ./detach bash -c "trap : INT; $1" >out 2>err
}

row_of() {
	awk -v sym="$1" '$NF == sym { print $2 }' out
}

@test "the main pipeline gives exact counts, and says nothing else" {
	pmu-sample "${EXACT[@]}" -- ./acts a b c 2>err | symbolize 2>>err | histo -s dso,sym 2>>err | fmt -n >out 2>>err
	same "$(row_of touch_a) $(row_of touch_b) $(row_of touch_c)" "100 200 300"
	same "$(cat err)" ""
}

@test "it does for nobody too" {
	need_nobody
	as_nobody sh -c 'pmu-sample -e page-faults:u -c 1 ./acts b | symbolize | histo | fmt -n' >out
	same "$(row_of touch_b)" 200
}

@test "Ctrl-C to the process group prints the table" {
	job "pmu-sample ${EXACT[*]} ./acts b mark=up await=never | symbolize | histo | fmt -n"
	await test -e up
	await filters_are_ready "$PID" 3
	kill -INT -- "-$PID"
	finish "$PID"
	same "$STATUS $(row_of touch_b)" "0 200"
	same "$(cat err)" ""
	ended "$(cat up)"
}

@test "Ctrl-C ends a system-wide run in the same way" {
	need_system_wide
	job "pmu-sample -a -F 4000 | tee -i raw | symbolize | histo -s dso,sym | fmt"
	await began raw
	./acts spin=200
	await filters_are_ready "$PID" 3
	kill -INT -- "-$PID"
	finish "$PID"
	same "$STATUS" 0
	grep -Eq ' acts +\[\.\] spin$' out
}

@test "a second Ctrl-C ends a filter at once" {
	mkfifo feed
	exec 7<>feed
	start ./detach histo feed >out
	await filters_are_ready "$PID" 1
	kill -INT "$PID"
	sleep 0.3
	kill -INT "$PID"
	finish "$PID"
	same "$STATUS" 130
}

@test "SIGTERM and SIGHUP end the source cleanly, and its command with it" {
	for signal in TERM HUP; do
		rm -f up
		start env --default-signal pmu-sample "${EXACT[@]}" -o raw ./acts a mark=up await=never
		await test -e up
		kill "-$signal" "$PID"
		finish "$PID"
		same "$STATUS $(touches raw)" "143 a=100"
		contains "$(tail -n 1 raw)" "stopped=SIG$signal"
	done
}

@test "awk is a valid stage" {
	for awk in gawk mawk; do
		# shellcheck disable=SC2016 # awk's fields
		pmu-sample "${EXACT[@]}" ./acts name=keep a fork=2 name=drop b |
			"$awk" -F'\t' '/^#/ || $5 == "keep"' | symbolize |
			"$awk" -F'\t' '/^#/ || $11 ~ /^touch_/' | histo -s sym | fmt -x, >out
		same "$(cut -d, -f1,2,5 out | sed 1d | sed 's/\.0*,/,/')" "100,100,touch_a"
	done
}

@test "a killed sampler leaves a result that is marked incomplete" {
	mkfifo feed
	job "tee raw <feed | symbolize | histo | fmt -n"
	report=$PID
	start pmu-sample "${EXACT[@]}" -o feed ./acts b mark=up c await=never
	await eval '[[ $(touches raw 2>/dev/null) == "b=200 c=300" ]]'
	kill -KILL "$PID"
	finish "$report"
	same "$STATUS $(row_of touch_b)" "1 200"
	grep -qi incomplete out
	same "$(grep -c incomplete err)" 1
	contains "$(cat err)" "trap '' INT"
	await ended "$(cat up)"
}

@test "a stalled reader loses nothing" {
	pmu-sample "${EXACT[@]}" ./acts flood=60000 mark=finished | { await test -e finished && cat; } >raw
	same "$(touches raw) $(sum_of lost samples <raw)" "flood=60000 0"
}

@test "past the queue's bound, delivered plus lost is what happened, and names survive" {
	pmu-sample "${EXACT[@]}" --queue 64K sh -c './acts flood=100000 mark=flooded await=go; exec ./acts b' |
		{ await test -e flooded && sleep 0.2 && { cat & sleep 0.3 && touch go && wait; } <&0; } >raw
	lost=$(sum_of lost samples <raw)
	delivered=$(symbolize raw | grep -c $'\ttouch_flood\t')
	((lost > 0 && delivered + lost >= 100000 && delivered + lost < 100500))
	contains "$(touches raw)" "b=200"
	grep -qx '#gap' raw
	contains "$(symbolize raw | histo | fmt)" "lost"
}

@test "what a full ring drops is counted too" {
	start pmu-sample "${EXACT[@]}" -m 4 -o raw ./acts mark=up await=go flood=20000 mark=finished
	await test -e up
	kill -STOP "$PID"
	touch go
	await test -e finished
	kill -CONT "$PID"
	wait "$PID"
	lost=$(sum_of lost samples <raw)
	delivered=$(grep -vc '^#' raw)
	((lost > 0 && delivered + lost >= 20000 && delivered + lost < 20200))
	contains "$(cat raw)" by=ring
}

@test "a failing first stage is heard once, and its status comes out at the end" {
	run -2 --separate-stderr sh -c 'pmu-sample --nonsense | symbolize | histo | fmt'
	same "${#stderr_lines[@]}" 1
	run -1 --separate-stderr sh -c 'pmu-sample -e page-faults:u ./missing | symbolize | histo | fmt'
	same "$stderr" "pmu-sample: cannot run ./missing: No such file or directory"
}

@test "a failed command shows in the report" {
	run -0 sh -c 'pmu-sample -e page-faults:u ./acts a exit=3 | symbolize | histo | fmt'
	contains "$output" "status 3"
}

@test "a closed pipe ends every stage quietly, and the command too" {
	run --separate-stderr sh -c "pmu-sample ${EXACT[*]} ./acts mark=up a await=never | symbolize | { while ! test -e up; do sleep 0.01; done; head -n 1; }"
	same "$output" $'#pmupipe\t1\tsamples'
	same "$stderr" ""
	ended "$(cat up)"
}

@test "a stage with bad usage stops the source, though that has nothing to write" {
	run -2 --separate-stderr sh -c "pmu-sample ${EXACT[*]} ./acts await=never | symbolize | histo -s nosuch | fmt"
	contains "$stderr" nosuch
}

@test "a full disk is an error in every stage" {
	pmu-sample "${EXACT[@]}" ./acts a >raw
	symbolize raw >named
	histo named >hist
	for command in "pmu-sample ${EXACT[*]} ./acts await=never" "symbolize raw" "histo named" "fmt hist"; do
		run -1 sh -c "$command >/dev/full"
		contains "$output" "No space left on device"
	done
}

@test "a malformed line is named by its number" {
	pmu-sample "${EXACT[@]}" ./acts a >raw
	line=$(grep -vn '^#' raw | sed -n '50s/:.*//p')
	sed "${line}s/\t[^\t]*\$//" raw >short
	sed "${line}s/0x/0y/" raw >garbled
	for file in short garbled; do
		run -1 --separate-stderr sh -c "symbolize <$file | histo | fmt"
		contains "$stderr" "symbolize: stdin:$line: "
	done
}

@test "streams joined by cat add up, even after half a line" {
	pmu-sample "${EXACT[@]}" ./acts a >monday
	pmu-sample "${EXACT[@]}" ./acts a b >tuesday
	same "$(cat monday tuesday | touches)" "a=200 b=200"
	head -n -1 monday >killed
	printf '4021.5\t1\t81' >>killed
	run -1 --separate-stderr sh -c 'cat killed tuesday | symbolize | histo | fmt -n >out'
	same "$(row_of touch_a)" 200
}

@test "a stream saved with CRLF and a byte-order mark reads the same" {
	pmu-sample "${EXACT[@]}" ./acts a >raw
	{ printf '\xef\xbb\xbf' && sed 's/$/\r/' raw && echo; } >saved
	same "$(symbolize saved | histo | fmt)" "$(symbolize raw | histo | fmt)"
}

@test "empty input and unknown versions are refused" {
	for tool in symbolize histo pmu-fmt; do
		run -1 --separate-stderr "$tool" </dev/null
		contains "$stderr" "empty"
		run -1 --separate-stderr "$tool" <<<$'#pmupipe\t2\tsamples'
		contains "$stderr" "version 2"
	done
}
