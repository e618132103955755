# shellcheck shell=bash
# The jobs, each with its goal: the peer's median time over ours.

# shellcheck disable=SC2034 # read by run
JOBS=(flat small build rustc inclusive stackless graph folded dwarf inlined srcline trace fields
	timehist annotate diff keys count interval true live slowdown size)

FLAT='histo -s dso,sym | fmt'
REPORT='perf report --stdio -s dso,sym'

# flat_report INPUT TITLE GOAL [TOLERANCE]
flat_report() {
	input "$1"
	race "symbolize $1.raw | $FLAT" "$REPORT -i $1.data"
	report "$2, $(samples_in "$1")" "$3" shares_agree "${4-}"
}

job_flat() {
	flat_report flat 'Flat report' 5
	race "pmu-import flat.data | symbolize | $FLAT" "$REPORT -i flat.data"
	report 'The same from perf.data' 3 shares_agree
}

job_small() {
	flat_report small 'Small report' 3
}

# perf gives each address of stripped code a row, so only the files' totals can be compared.
dsos_agree() {
	symbolize "$1.raw" | histo -s dso | fmt >ours.out
	"${PERFS[0]}" report --stdio -s dso -i "$1.data" >"$BEST.out" 2>/dev/null
	shares_agree
}

job_build() {
	input build
	race "symbolize build.raw | $FLAT" "$REPORT -i build.data"
	report "Whole build, $(samples_in build)" 3 dsos_agree build
}

job_rustc() {
	command -v rustc >/dev/null || return 0
	input rustc
	race "symbolize rustc.raw | $FLAT" "$REPORT -i rustc.data"
	report "rustc and its LLVM, $(samples_in rustc)" 2 dsos_agree rustc
}

job_inclusive() {
	input stacks
	race "symbolize --no-inline stacks.raw | $FLAT" "$REPORT --children -g none --no-inline -i stacks.data"
	report "Inclusive report, $(samples_in stacks) stacks" 10 shares_agree 0.1
}

job_stackless() {
	input stacks
	race "symbolize --max-stack 0 stacks.raw | $FLAT" "$REPORT --no-children -g none -i stacks.data"
	report 'Flat report, same input' 3 shares_agree 0.1
}

job_graph() {
	input stacks
	race 'symbolize --no-inline stacks.raw | histo -g -s dso,sym | fmt' "$REPORT --children --no-inline -i stacks.data"
	report 'Call graph, same input' 15 shares_agree 0.1
}

# Sets OTHERS to samply's command for this input, or to nothing.
samply_for() {
	OTHERS=()
	[[ -z $SAMPLY ]] || OTHERS=("$SAMPLY import -s --unstable-presymbolicate -o samply.json $1.data")
}

folded_is_whole() {
	[[ $(awk '{ sum += $NF } END { printf "%.0f", sum }' ours.out) == \
		"$("${PERFS[0]}" script -G -F period -i stacks.data | awk '{ sum += $1 } END { printf "%.0f", sum }')" ]]
}

job_folded() {
	input stacks
	samply_for stacks
	race 'pmu-import stacks.data | symbolize --no-inline | fmt --folded' 'perf script --no-inline -i stacks.data' "${OTHERS[@]}"
	report 'Folded stacks, from perf.data' 2 folded_is_whole
}

# Unwinders differ on stacks that were cut, so the functions' own shares are compared.
selves_agree() {
	symbolize dwarf.raw | histo --no-children -s dso,sym | fmt >ours.out
	"${PERFS[0]}" report --stdio -s dso,sym --no-children -g none --no-inline -i dwarf.data >"$BEST.out" 2>/dev/null
	shares_agree
}

job_dwarf() {
	input dwarf
	samply_for dwarf
	race 'pmu-import dwarf.data | symbolize --no-inline | histo | fmt' 'perf report --stdio --no-inline -g none -i dwarf.data' "${OTHERS[@]}"
	report "DWARF stacks, $(samples_in dwarf), from perf.data" 2 selves_agree
}

job_inlined() {
	input dwarf
	race 'pmu-import dwarf.data | symbolize | histo | fmt' 'perf report --stdio --inline -g none -i dwarf.data'
	report 'The same with inlined frames' 15 selves_agree
}

job_srcline() {
	input small
	race 'symbolize --srcline small.raw | histo -s srcline | fmt' 'perf report --stdio -s srcline -i small.data'
	report "Source lines, $(samples_in small)" 15 shares_agree 0.3
}

job_trace() {
	input sched
	race 'symbolize sched.raw | histo -s trace | fmt' 'perf report --stdio -s trace -i sched.data'
	report "Tracepoint text, $(samples_in sched)" 3 shares_agree
}

job_fields() {
	input sched
	race 'symbolize sched.raw | histo -s next_comm,prev_state | fmt' 'perf report --stdio -s next_comm,prev_state -i sched.data'
	report 'Tracepoint fields, same input' 2 shares_agree
}

rows_agree() {
	(($(grep -c '^ *[0-9]' ours.out) == $(grep -c '^ *[0-9]' "$BEST.out")))
}

job_timehist() {
	input sched
	race 'pmu-timehist sched.raw | fmt' 'perf sched timehist -i sched.data'
	report 'Scheduler history, same input' 2 rows_agree
}

job_annotate() {
	input small
	local hottest
	hottest=$(symbolize small.raw | histo -s sym -E 1 | fmt --no-header -F sym)
	race "symbolize small.raw | pmu-annotate $hottest | fmt" "perf annotate --stdio -i small.data $hottest"
	report 'Annotate one hot function' 2 shares_agree
}

job_diff() {
	named flat
	named flat2
	race 'pmu-diff flat.named flat2.named | fmt' 'perf diff -o 0 flat.data flat2.data'
	report 'Diff of two flat profiles' 4
}

keys_agree() {
	cmp -s <(awk -F'\t' '!/^#/ { print $3, $NF }' ours.out | sort) <(sort "$BEST.out")
}

job_keys() {
	[[ -s keys.table ]] || mawk 'BEGIN {
		print "#pmupipe\t1\ttable\n#fields\tkey\tbytes\n#types\ttext\tint"
		for (i = 0; i < 10000000; i++) printf "/item/%d\t%d\n", rand() * 1000000, rand() * 1000 + 1
		print "#end" }' >keys.table
	# shellcheck disable=SC2016 # awk's fields
	echo '!/^#/ { sum[$1] += $2 } END { for (key in sum) print sum[key], key }' >keys.awk
	race 'histo -s key --weight bytes keys.table' 'mawk -F\t -f keys.awk keys.table'
	report '10M records, 1M keys' 5 keys_agree
}

job_count() {
	race 'pmu-count -- true' 'perf stat -- true'
	report 'Count true' 3
}

job_interval() {
	RACE_BY=2 race 'pmu-count -a -I 10 -x, --timeout 2000' 'perf stat -a -I 10 -x, --interval-count 200'
	RACE_BY=2 report 'CPU time of -I 10 for 2 s' 2
}

job_true() {
	race 'pmu-sample -- true | symbolize | histo | fmt' 'perf record -o true.data -- true'
	report 'Profile true, start to table' 10
}

# live_view TITLE [FLAG]
live_view() {
	local stop='timeout --foreground --preserve-status -s INT 7'
	"$PYTHON" "$WORKLOADS/mixed.py" 1000 &
	local target=$!
	# timeout would be the peer's name, so it is put in by a script.
	printf '#!/bin/sh\n[ "$1" != --version ] || exec %s --version\nexec %s %s "$@" <>keyboard\n' \
		"${PERFS[0]}" "$stop" "${PERFS[0]}" >perf
	chmod +x perf
	[[ -p keyboard ]] || mkfifo keyboard
	RACE_BY=2 race "$stop pmu-top --stdio -F 4000 -p $target ${2-}" "./perf top --stdio -F 4000 -p $target ${2-}"
	kill "$target"
	wait "$target" 2>/dev/null || true
	RACE_BY=2 report "$1" 3
}

job_live() {
	live_view 'CPU time of a live view, 7 s'
	live_view 'The same with stacks' -g
}

# slowdown TITLE 'OUR FLAGS' 'PERF FLAGS': the time of fixed work on every CPU, as the work itself sees it.
slowdown() {
	local round lost
	rm -f ours.times peer.times losses
	for ((round = 0; round < 5; round++)); do
		# shellcheck disable=SC2086 # several words
		pmu-sample $2 -o slow.raw "$PYTHON" "$WORKLOADS/fixed.py" >>ours.times
		grep -E '^#lost.*by=(ring|queue)' slow.raw >>losses || true
		# shellcheck disable=SC2086
		"${PERFS[0]}" record -q $3 -o slow.data "$PYTHON" "$WORKLOADS/fixed.py" >>peer.times 2>/dev/null
	done
	lost=$(sed 's/.*=\([0-9]*\)\tby.*/\1/' losses | awk '{ sum += $1 } END { print sum + 0 }')
	BEST_NAME=$(name_of_peer "${PERFS[0]}")
	print_row "$1" 1 "$(median 1 ours.times)" "$(median 1 peer.times)" s "$lost lost"
	rm -f slow.raw slow.data slow.data.old
}

job_slowdown() {
	slowdown 'Work under 25 kHz' '-F 25000' '-F 25000'
	slowdown 'Work under 4 kHz, frame pointers' '-F 4000 --call-graph fp' '-F 4000 -g'
	slowdown 'Work under 4 kHz, -g' '-F 4000 -g' '-F 4000 --call-graph dwarf,32768'
}

job_size() {
	input dwarf
	pmu-sample -g -F 4000 -o own.raw "$PYTHON" "$WORKLOADS/mixed.py" 8
	BEST_NAME=$(name_of_peer "${PERFS[0]}")
	print_row 'Size of a sample with its stack' 10 "$(($(wc -c <own.raw) / $(grep -vc '^#' own.raw)))" \
		"$(($(wc -c <dwarf.data) / $(grep -vc '^#' dwarf.raw)))" B -
}
