# shellcheck shell=bash
# The jobs on recordings, each with its goal: the peer's median time over ours.

FLAT='histo -s dso,sym | fmt'
REPORT='perf report --stdio'
SELF='--no-children -g none'

# Sets OTHERS to samply's command for this input, or to nothing.
samply_for() {
	OTHERS=()
	[[ -z $SAMPLY ]] || OTHERS=("$SAMPLY import -s --unstable-presymbolicate -o samply.json $1.data")
}

# flat TITLE GOAL INPUT CHECK
flat() {
	versus "$1" "$2" "$3" "$4" "symbolize $3.raw | $FLAT" "$REPORT -s dso,sym -i $3.data"
}

# flat_imported TITLE GOAL INPUT CHECK
flat_imported() {
	versus "$1" "$2" "$3" "$4" "pmu-import $3.data | symbolize | $FLAT" "$REPORT -s dso,sym -i $3.data"
}

# folded TITLE INPUT
folded() {
	samply_for "$2"
	versus "$1" 2 "$2" "folded_is_whole $2" "pmu-import $2.data | symbolize --no-inline | fmt --folded" \
		"perf script --no-inline -i $2.data" "${OTHERS[@]}"
}

job_flat() {
	flat 'Flat report, # samples' 5 flat shares_agree
	flat_imported '... from perf.data' 3 flat shares_agree
}

job_pipe() {
	versus '... through a pipe' 2 flat shares_agree "cat flat.raw | symbolize | $FLAT" "$REPORT -s dso,sym -i flat.data"
}

job_large() {
	flat 'Large report, #' 5 large shares_agree
}

job_small() {
	flat 'Small report, #' 3 small shares_agree
}

job_formats() {
	local histogram='symbolize flat.raw | histo -s dso,sym' report="$REPORT -s dso,sym -i flat.data"
	versus 'Flat report as a hierarchy' 2 flat shares_agree "$histogram | fmt -H" "$report --hierarchy"
	versus '... as CSV' 2 flat shares_agree "$histogram | fmt -x," "$report -t,"
	versus '... as JSON' 2 flat shares_agree "$histogram | fmt --json" "$report -t,"
	versus 'Every sample as text' 2 flat samples_agree 'symbolize flat.raw' 'perf script -i flat.data'
}

job_keys() {
	local histo='symbolize flat.raw | histo' report="$REPORT -i flat.data"
	versus 'Flat report by pid' 2 flat shares_agree "$histo -s pid | fmt" "$report -s pid"
	versus '... by time' 2 flat shares_agree "$histo -s time | fmt" "$report -s time"
	versus '... of one dso' 2 flat shares_agree "$histo --dsos libc.so.6 -s sym | fmt" "$report --dsos libc.so.6 -s sym"
	versus '... by source file, #' 2 small 'selves_agree small dso' 'symbolize --srcline small.raw | histo -s srcfile | fmt' \
		"$REPORT -s srcfile -i small.data"
}

job_build() {
	flat 'Parallel build, #' 3 build 'selves_agree build dso'
}

job_rustc() {
	flat 'rustc and its LLVM, #' 2 rustc 'selves_agree rustc dso'
}

job_sqlite() {
	flat 'sqlite3, #' 2 sqlite 'selves_agree sqlite dso'
}

job_wide() {
	flat '256 CPUs, synthetic, #' 5 wide 'selves_agree wide cpu'
	flat_imported '... from perf.data' 3 wide 'selves_agree wide comm'
	versus '... by CPU and thread' 2 wide shares_agree 'symbolize wide.raw | histo -s cpu,tid | fmt' "$REPORT -s cpu,pid -i wide.data"
}

job_branches() {
	versus 'Branches, synthetic, # of 16' 2 branches 'shares_agree 0.1' 'symbolize branches.raw | histo -b | fmt' \
		"$REPORT -b -i branches.data"
}

job_inclusive() {
	versus 'Inclusive report, # stacks' 10 stacks 'shares_agree 0.1' "symbolize --no-inline stacks.raw | $FLAT" \
		"$REPORT -s dso,sym --children -g none --no-inline -i stacks.data"
}

job_stackless() {
	versus '... flat' 3 stacks 'shares_agree 0.1' "symbolize --max-stack 0 stacks.raw | $FLAT" "$REPORT -s dso,sym $SELF -i stacks.data"
}

job_graph() {
	versus '... as a call graph' 15 stacks graph_rows_agree 'symbolize --no-inline stacks.raw | histo -g -s dso,sym | fmt' \
		"$REPORT -s dso,sym --children --no-inline -i stacks.data"
}

job_folded() {
	local named='symbolize --no-inline stacks.raw'
	folded '... folded, from perf.data' stacks
	versus '... folded' 2 stacks 'folded_is_whole stacks' "$named | fmt --folded" "${OTHERS[@]:-perf script --no-inline -i stacks.data}"
	versus '... as a flame graph' 2 stacks 'flame_is_whole stacks' "$named | fmt --flame" \
		"${OTHERS[@]:-perf script --no-inline -i stacks.data}"
	versus '... as pprof' 2 stacks 'pprof_is_whole stacks' "$named | fmt --pprof" "${OTHERS[@]:-perf script --no-inline -i stacks.data}"
}

job_jvm() {
	versus 'JVM, inclusive, # stacks' 2 jvm 'selves_agree jvm comm' "symbolize --no-inline jvm.raw | $FLAT" \
		"$REPORT -s dso,sym --children -g none --no-inline -i jvm.data"
	folded '... folded, from perf.data' jvm
}

# unwound TITLE INPUT KEYS
unwound() {
	samply_for "$2"
	versus "$1" 2 "$2" "selves_agree $2 $3" "pmu-import $2.data | symbolize --no-inline | histo | fmt" \
		"$REPORT --no-inline -g none -i $2.data" "${OTHERS[@]}"
}

job_dwarf() {
	unwound 'DWARF stacks, #, from perf.data' dwarf dso,sym
}

job_inlined() {
	versus '... with inlined frames' 15 dwarf 'selves_agree dwarf dso,sym' 'pmu-import dwarf.data | symbolize | histo | fmt' \
		"$REPORT --inline -g none -i dwarf.data"
}

job_cxx() {
	unwound 'g++, DWARF stacks, #, from perf.data' cxx dso
}

job_srcline() {
	versus 'Source lines, #' 15 small 'shares_agree 0.3' 'symbolize --srcline small.raw | histo -s srcline | fmt' \
		"$REPORT -s srcline -i small.data"
}

job_trace() {
	versus 'Tracepoint text, # events' 3 sched shares_agree 'symbolize sched.raw | histo -s trace | fmt' "$REPORT -s trace -i sched.data"
}

job_fields() {
	versus '... by fields' 2 sched shares_agree 'symbolize sched.raw | histo -s next_comm,prev_state | fmt' \
		"$REPORT -s next_comm,prev_state -i sched.data"
}

job_timehist() {
	versus '... as scheduler history' 2 sched rows_agree 'pmu-timehist sched.raw | fmt' 'perf sched timehist -i sched.data'
	versus '... and its summary' 2 sched runs_agree 'pmu-timehist -s sched.raw | fmt' 'perf sched timehist -s -i sched.data'
}

job_annotate() {
	local hottest=_PyEval_EvalFrameDefault
	versus 'Annotate one hot function' 2 small shares_agree "symbolize small.raw | pmu-annotate $hottest | fmt" \
		"perf annotate --stdio -i small.data $hottest"
}

job_diff() {
	versus 'Diff of two flat profiles' 4 'flat.named flat2.named' shares_agree 'pmu-diff flat.named flat2.named | fmt' \
		'perf diff flat.data flat2.data'
}

job_table() {
	# shellcheck disable=SC2016 # awk's fields
	echo '!/^#|^key/ { sum[$1] += $2 } END { for (key in sum) print sum[key], key }' >"$SCRATCH/sum.awk"
	versus '10M records, 1M keys' 5 keys sums_agree 'histo -s key --weight bytes keys.table' 'mawk -F\t -f ../sum.awk keys.table'
	versus '... as CSV' 2 keys sums_agree 'histo -s key --weight bytes keys.csv' 'mawk -F, -f ../sum.awk keys.csv'
}
