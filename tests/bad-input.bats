#!/usr/bin/env bats
# What every filter does with a stream that is cut up, too large, or adds up to too much.
# shellcheck disable=SC2154 # run sets stderr
load helper
load streams

STORED=$ROOT/tests/stored
MOST=18446744073709551615

# switches SECONDS...: a CPU goes back and forth between two threads at these times.
switches() {
	printf '%s\n' '#pmupipe|1|samples' '#event|name=sched:sched_switch' \
		'#fields|time|cpu|pid|tid|comm|event|args' '#types|time|int|int|int|text|text|text' | tabs
	printf '%s\n' "$@" | awk -v OFS='\t' '{ tid = 1 + NR % 2; print $1, 0, 1, tid, "t", "sched:sched_switch",
		"prev_comm=t;prev_pid=" tid ";prev_state=R;next_pid=" 3 - tid }'
	echo '#end'
}

# cuts FILE COMMAND...: prints each length of FILE at which the command succeeds, says nothing,
# or writes rows with no mark.
# It tries every byte of the first line and of the last, and a spread of the others;
# tests/unit/stream.c gives the reader all of them.
cuts() {
	bash -s "$@" <<-'END'
		LC_ALL=C
		IFS= read -rd '' whole <"$1"
		size=${#whole}
		for length in $(seq 0 20) $(seq 21 $((size / 23)) $((size - 9))) $(seq $((size - 8)) $((size - 1))); do
			printf %s "${whole:0:length}" >part
			"${@:2}" <part >out 2>errors
			(($? == 1)) && [[ -s errors ]] && [[ $'\n'$(<out) != *$'\n'[!#]* || $(<out) =~ \#error|[Ii]ncomplete ]] ||
				echo "${*:2} on $length bytes of $1: $(<errors)"
		done
	END
}

@test "a stream cut at any byte gives a marked result or a clear error" {
	switches 1 2 3 >sched
	same "$(
		cuts "$STORED/raw.samples" symbolize
		cuts "$STORED/named.samples" histo -g
		cuts "$STORED/named.samples" pmu-fmt --flame
		cuts "$STORED/named.samples" pmu-diff "$STORED/named.samples" -
		cuts "$STORED/callers.histogram" histo
		cuts sched pmu-timehist
		for file in named.samples callers.histogram intervals.counts diff.table; do
			cuts "$STORED/$file" pmu-fmt
		done
	)" ""
}

@test "output does not depend on how input is cut into reads" {
	workload dribble
	cp "$STORED"/*.* .
	switches 1 2 3 >sched
	printf '\xef\xbb\xbfsep=;\r\nName;Größe\r\n"a\r\n""b";1\r\nü;2\r\nü;3' >saved.csv
	printf 'main;f 1\nmain;g h 22\n' >folded
	while read -r file most command; do
		expected=$($command <"$file")
		for seed in 1 2; do
			same "$command: $(./dribble "$seed" "$most" <"$file" | $command 2>&1)" "$command: $expected"
		done
	done <<-END
		raw.samples 99 symbolize
		named.samples 99 histo -g
		named.samples 99 pmu-fmt --flame
		named.samples 99 pmu-fmt -x,
		named.samples 99 pmu-diff callers.histogram -
		callers.histogram 99 histo
		callers.histogram 99 pmu-fmt
		diff.table 9 pmu-fmt
		sched 9 pmu-timehist
		saved.csv 1 histo -s name --weight größe
		saved.csv 5 pmu-fmt --from csv --json
		folded 1 pmu-import --from folded
	END
}

# refused MESSAGE PRODUCER COMMAND...: each shell command refuses what the producer writes, which may
# have no end, in 256 MB and a second of CPU time.
refused() {
	local command
	if grep -q __asan_init "$BIN/histo"; then skip "a sanitized build cannot run in little memory"; fi
	for command in "${@:3}"; do
		run -1 --separate-stderr bash -c "{ $2; } 2>/dev/null | (ulimit -v 262144 -t 1; exec $command >out)"
		contains "$command: $stderr" "$1"
	done
}

FILTERS=(symbolize histo pmu-fmt 'pmu-fmt --json' pmu-annotate pmu-timehist "pmu-diff - $STORED/named.samples" pmu-top)

@test "a line of more than 16 MiB is refused" {
	refused "longer than 16 MiB" "printf '#pmupipe\t1\tsamples\n#note\t'; yes | tr -d '\n'" "${FILTERS[@]}"
	refused "16 MiB" "printf 'a,b\n1,'; yes | tr -d '\n'" 'histo -s a' 'pmu-fmt --from csv'
	refused "16 MiB" "printf 'a,b\n1,\"'; yes" 'histo -s a' 'pmu-fmt --from csv'
	refused "16 MiB" "printf 'main;f 1\n'; yes | tr -d '\n'" 'pmu-import --from folded'
}

@test "more than 1,024 columns are refused" {
	for count in 1025 200000; do
		refused "1024" "printf '#pmupipe\t1\tsamples\n#fields\t'; seq -s $'\t' $count" "${FILTERS[@]}"
		refused "1024" "seq -f c%.0f -s, $count" 'histo -s c1' 'pmu-fmt --from csv'
	done
	table "$(seq -s '|' 1024)" "$(yes int | head -n 1024 | paste -sd '|')" "$(seq -s '|' 1024)" >widest
	same "$(pmu-fmt --json widest | jq '."1024"')" 1024
}

@test "a stack of more than 4,096 frames and a mark is refused" {
	for count in 4098 200000; do
		# shellcheck disable=SC2016 # a backtick is part of a frame
		samples "app|cpu-clock|1|$(seq -f 'app`f%.0f' -s ';' "$count")" >deep
		refused "4096" "cat deep" 'histo -g' 'histo -s stack' 'pmu-fmt --folded' 'pmu-fmt --flame' \
			'pmu-fmt --pprof' 'pmu-diff -s stack - deep'
	done
}

# heavy SAMPLES PERIOD: two records of so many samples and so much weight.
heavy() {
	printf '%s\n' '#pmupipe|1|samples' '#fields|pid|event|mode|ip|dso|sym|symoff|stack|samples|period' \
		'#types|int|text|text|hex|text|text|hex|text|int|int' "1|e|u|0x1|app|f|0x0|app\`f|$1|$2"{,} '#end' | tabs
}

too_large() {
	run -1 --separate-stderr "$@"
	contains "$stderr" "the sum is too large"
}

@test "a sum is right or refused, and never wraps" {
	heavy "$MOST" 1 >many
	heavy 1 9e28 >half
	heavy 1 9000000000000000000 >large
	too_large pmu-annotate many
	too_large pmu-annotate half half
	too_large pmu-fmt --folded many
	too_large pmu-fmt --flame large large
	same "$(pmu-fmt --folded large)" "f 18000000000000000000"
	too_large pmu-fmt --pprof large
	switches 0 18000000000 0 18000000000 >centuries
	too_large pmu-timehist -s centuries
}

@test "nor does a sum over histograms, of their rows or of what a limit hid" {
	histogram | sed "s/\t900\t/\t$((1 << 62))\t/" >rows
	too_large histo rows rows rows rows
	cat rows rows rows rows >runs
	too_large pmu-diff runs rows
	histogram | sed "s/samples=2000/samples=$MOST/" >hidden
	too_large histo hidden hidden
}

@test "losses that add up to too much do not come out as few" {
	histogram "#lost|event=cpu-clock|samples="{"$MOST",2}"|by=ring" '#end' >lossy
	same "$(histo lossy | grep -c "^#lost.*samples=$MOST")" 1
	contains "$(pmu-fmt lossy)" 18,446,744,073,709,551,615
}
