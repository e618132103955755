# shellcheck shell=bash
# Timing commands side by side, and the table of results. Each contender has the files NAME.out,
# NAME.err and NAME.times, whose lines give wall time, CPU time and peak memory.

DISAGREED=0

print_row() {
	printf '| %-40s | %8s | %-20s | %6s | %-6s | %-16s | %-13s | %-11s | %6s | %-9s | %-7s |\n' "$@"
}

print_heading() {
	echo "$(sed -n 's/^model name.*: //p;T;q' /proc/cpuinfo), $(nproc) CPUs, Linux $(uname -r | cut -d- -f1)"
	print_row Job Ours 'Fastest peer' Ratio Goal cat 'CPU s' 'Peak MB' Tenth Growth Answers
	print_row - - - - - - - - - - - | tr ' ' -
}

# median COLUMN NAME
median() {
	cut -d' ' -f"$1" "$2.times" | sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

duration() {
	awk -v s="$1" 'BEGIN { printf s < 0.01 ? "%.1f ms" : s < 1 ? "%.0f ms" : "%.2f s", s < 1 ? s * 1000 : s }'
}

ratio() {
	awk -v ratio="$1" -v by="$2" 'BEGIN { ratio /= by; printf ratio < 2 ? "%.2fx" : ratio < 20 ? "%.1fx" : "%.0fx", ratio }'
}

# verdict GOAL PEER OURS
verdict() {
	awk -v goal="$1" -v peer="$2" -v ours="$3" 'BEGIN { print goal "x" (peer / ours < goal ? " no" : "") }'
}

# time_once NAME 'PIPELINE'
time_once() {
	local words
	read -ra words <<<"$2"
	"$MEASURE" "${OUTPUT:-$1.out}" "${words[@]}" </dev/null >>"$1.times" 2>"$1.err"
}

name_of_peer() {
	local word
	for word in $1; do
		[[ ${word##*/} != perf ]] || { "$word" --version | sed 's/ version//; s/\([0-9]*\.[0-9]*\).*/\1/' && return; }
	done
	basename "${1%% *}"
}

wants_more() {
	[[ ! -s $1.times ]] || awk '{ sum += $1 } END { exit !(NR < 3 || sum < 2) }' "$1.times"
}

# race 'OURS' 'PEER'...: runs them in turns, 3 to 21 times, for about two seconds each. A PEER with
# the word perf stands for each of PERFS. Sets BEST to the fastest peer, by the column of times in
# RACE_BY, and BEST_NAME to its name.
race() {
	local ours=$1 peer perf peers=() round i
	for peer in "${@:2}"; do
		if [[ " $peer " != *' perf '* ]]; then
			peers+=("$peer")
			continue
		fi
		peer=" $peer"
		for perf in "${PERFS[@]}"; do peers+=("${peer/ perf / $perf }"); done
	done
	rm -f ours.times peer*.times
	for ((round = 0; round < 21; round++)); do
		if wants_more ours; then
			time_once ours "$ours" || { echo "failed: $ours" && cat ours.err && exit 1; } >&2
		fi
		for i in "${!peers[@]}"; do
			if wants_more "peer$i" && ! time_once "peer$i" "${peers[i]}"; then
				echo "left out, since it fails: ${peers[i]}" >&2
				unset 'peers[i]'
			fi
		done
	done
	i=$(for i in "${!peers[@]}"; do echo "$(median "${RACE_BY:-1}" "peer$i") $i"; done | sort -g | sed 's/.* //;q')
	BEST=peer$i
	BEST_NAME=$(name_of_peer "${peers[i]}")
}

# cat_limit 'OURS': how long cat takes to read the files that OURS reads, and to send through a pipe
# what the pipes of OURS carry.
cat_limit() {
	local stages=$1 files=() round word time
	[[ $stages == *' | '* ]] || return 0
	for word in ${stages%% | *}; do [[ ! -f $word ]] || files+=("$word"); done
	while [[ $stages == *' | '* ]]; do
		stages=${stages% | *}
		time_once stage "$stages"
		cat stage.out
	done >carried
	sync carried
	rm -f read.times send.times
	for ((round = 0; round < 7; round++)); do
		OUTPUT=/dev/null time_once read "cat ${files[*]}"
		OUTPUT=/dev/null time_once send 'cat carried | cat'
	done
	rm carried stage.*
	time=$(echo "$(median 1 read) $(median 1 send)" | awk '{ print $1 + $2 }')
	echo "$(duration "$time"), $(ratio "$(median 1 ours)" "$time")"
}

# both COLUMN FORMAT: "ours / peer" for the last race.
both() {
	# shellcheck disable=SC2059
	printf "$2 / $2" "$(median "$1" ours)" "$(median "$1" "$BEST")"
}

# judge CHECK...: spoils ANSWERS unless the check passes. The check - compares nothing.
judge() {
	if [[ $1 == - ]]; then
		ANSWERS=-
	elif ! "$@"; then
		# shellcheck disable=SC2034 # the exit status
		ANSWERS=DIFFER DISAGREED=1
	fi
}

# report TITLE GOAL CAT TENTH GROWTH: the last race's row.
report() {
	local ours peer
	ours=$(median "${RACE_BY:-1}" ours) peer=$(median "${RACE_BY:-1}" "$BEST")
	print_row "$1" "$(duration "$ours")" "$(duration "$peer"), $BEST_NAME" "$(ratio "$peer" "$ours")" \
		"$(verdict "$2" "$peer" "$ours")" "$3" "$(both 2 %.3g)" "$(both 3 %.0f)" "$4" "$5" "$ANSWERS"
}

# versus TITLE GOAL 'INPUT...' 'CHECK' 'OURS' 'PEER'...: a job on recordings, at both their sizes.
# In TITLE, # stands for the number of samples in the first INPUT.
versus() {
	local title=$1 goal=$2 inputs check tenth growth
	read -ra inputs <<<"$3"
	read -ra check <<<"$4"
	ANSWERS=agree
	for TENTHS in 1 10; do
		cd "$SCRATCH/$TENTHS" || exit
		input "${inputs[@]}"
		race "${@:5}"
		judge "${check[@]}"
		((TENTHS == 10)) || tenth=$(ratio "$(median 1 "$BEST")" "$(median 1 ours)")
	done
	growth=$(for column in 1 3; do ratio "$(median $column ours)" "$(median $column ../1/ours)" && echo; done |
		awk '{ printf NR == 1 ? "%.1f" : ", %.1f", $1 }')
	[[ $title != *'#'* ]] || title=${title/\#/$(samples_in "${inputs[0]}")}
	report "$title" "$goal" "$(cat_limit "$5")" "$tenth" "$growth"
}

# versus_live TITLE GOAL 'CHECK' 'OURS' 'PEER'...: a job on the running machine.
versus_live() {
	local check
	read -ra check <<<"$3"
	ANSWERS=agree
	cd "$SCRATCH" || exit
	race "${@:4}"
	judge "${check[@]}"
	report "$1" "$2" '' '' ''
}
