# shellcheck shell=bash
# The jobs on the running machine, each with its goal.

job_count() {
	versus_live 'Count true' 3 - 'pmu-count -- true' 'perf stat -- true'
	RACE_BY=2 versus_live 'CPU time of -I 10 for 2 s' 2 - 'pmu-count -a -I 10 -x, --timeout 2000' 'perf stat -a -I 10 -x, --interval-count 200'
}

job_list() {
	versus_live 'List events' 2 - 'pmu-list | fmt' 'perf list'
}

job_true() {
	versus_live 'Profile true, start to table' 10 - 'pmu-sample -- true | symbolize | histo | fmt' 'perf record -o true.data -- true'
}

# time_view NAME KEYBOARD COMMAND...: as time_once, for a view that is ended after 7 s. The kernel
# gives a parent only its largest child's peak memory, so the peaks are added up here.
time_view() {
	"$MEASURE" "$1.out" "${@:3}" <>"$2" >view.times 2>"$1.err" &
	local measure=$! view memory pid
	sleep 7
	view=$(pgrep -P "$measure")
	memory=$(for pid in "$view" $(pgrep -P "$view"); do cat "/proc/$pid/status"; done | awk '/^VmHWM/ { sum += $2 } END { print sum / 1024 }')
	kill "$view"
	wait "$measure" || true
	echo "$(cut -d' ' -f1,2 view.times) $memory" >>"$1.times"
}

# live_view TITLE [FLAG]
live_view() {
	"$PYTHON" "$WORKLOADS/mixed.py" 1000 &
	local target=$! round
	rm -f ours.times peer.times
	for ((round = 0; round < 3; round++)); do
		time_view ours /dev/null pmu-top --stdio -E 20 -F 4000 -p "$target" "${@:2}"
		# perf top needs an input that stays open.
		time_view peer keyboard "${PERFS[0]}" top --stdio -E 20 -F 4000 -p "$target" "${@:2}"
	done
	kill "$target"
	wait "$target" 2>/dev/null || true
	BEST=peer BEST_NAME=$(name_of_peer "${PERFS[0]}") ANSWERS=- RACE_BY=2 report "$1" 3 '' '' ''
}

job_top() {
	cd "$SCRATCH" || exit
	[[ -p keyboard ]] || mkfifo keyboard
	live_view 'CPU time of a live view, 7 s'
	live_view '... with stacks' -g
}

# slowdown TITLE 'OUR FLAGS' 'PERF FLAGS': the time of fixed work on every CPU, as the work itself sees it.
slowdown() {
	local round lost=0 ours peer
	rm -f ours.times peer.times
	for ((round = 0; round < 7; round++)); do
		# shellcheck disable=SC2086 # several words
		pmu-sample $2 -o slow.raw "$PYTHON" "$WORKLOADS/fixed.py" >>ours.times
		((lost += $(awk -F'\t' '/^#lost/ { sub(/.*\tsamples=/, ""); sum += $1 } END { print sum + 0 }' slow.raw), 1))
		# shellcheck disable=SC2086
		"${PERFS[0]}" record -q $3 -o slow.data "$PYTHON" "$WORKLOADS/fixed.py" >>peer.times 2>/dev/null
		rm slow.raw slow.data
	done
	ours=$(median 1 ours) peer=$(median 1 peer)
	print_row "$1" "$(duration "$ours")" "$(duration "$peer"), $(name_of_peer "${PERFS[0]}")" "$(ratio "$peer" "$ours")" \
		"$(verdict 1 "$peer" "$ours")" '' '' '' '' '' "$lost lost"
}

job_slowdown() {
	cd "$SCRATCH" || exit
	slowdown 'Work sampled at 25 kHz' '-F 25000' '-F 25000'
	slowdown '... at 4 kHz, frame pointers' '-F 4000 --call-graph fp' '-F 4000 -g'
	slowdown '... at 4 kHz, -g' '-F 4000 -g' '-F 4000 --call-graph dwarf,49152'
}

job_size() {
	local ours peer
	cd "$SCRATCH/10" || exit
	TENTHS=10 input dwarf
	pmu-sample -g -F 4000 -o own.raw "$PYTHON" "$WORKLOADS/mixed.py" 8
	ours=$(($(wc -c <own.raw) / $(grep -vc '^#' own.raw))) peer=$(($(wc -c <dwarf.data) / $(grep -vc '^#' dwarf.raw)))
	print_row 'Size of a sample with its stack' "$ours B" "$peer B, $(name_of_peer "${PERFS[0]}")" "$(ratio "$peer" "$ours")" \
		"$(verdict 10 "$peer" "$ours")" '' '' '' '' '' -
}
