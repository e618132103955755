# shellcheck shell=bash
# Timing commands side by side, and the table of results.

DISAGREED=0
ROW='| %-38s | %9s | %9s | %-11s | %7s | %-6s | %13s | %13s | %-7s |\n'

print_heading() {
	echo "$(sed -n 's/^model name.*: //p;T;q' /proc/cpuinfo), $(nproc) CPUs, Linux $(uname -r | cut -d- -f1)"
	# shellcheck disable=SC2059 # the row's format
	printf "$ROW" job ours peer 'fastest' ratio goal 'CPU s' 'peak MB' answers
	# shellcheck disable=SC2059
	printf "$ROW" - - - - - - - - - | tr ' ' -
}

# median COLUMN FILE
median() {
	cut -d' ' -f"$1" "$2" | sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

# time_once NAME 'PIPELINE': appends to NAME.times, and leaves the output in NAME.out.
time_once() {
	local words
	read -ra words <<<"$2"
	./measure "$1.out" "${words[@]}" >>"$1.times" 2>"$1.err"
}

name_of_peer() {
	local program=${1%% *}
	case ${program##*/} in
	perf) "$program" --version | sed 's/ version//; s/\([0-9]*\.[0-9]*\).*/\1/' ;;
	*) echo "${program##*/}" ;;
	esac
}

# race 'OURS' 'PEER'...: runs them in turns for about five seconds each, three times at least.
# A PEER that starts with "perf " stands for each of PERFS. Sets BEST to the fastest peer's files,
# by the column of times in RACE_BY, and BEST_NAME to its name.
race() {
	local ours=$1 peer perf peers=() round i
	for peer in "${@:2}"; do
		if [[ $peer != perf\ * ]]; then
			peers+=("$peer")
			continue
		fi
		for perf in "${PERFS[@]}"; do peers+=("$perf ${peer#perf }"); done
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
	i=$(for i in "${!peers[@]}"; do echo "$(median "${RACE_BY:-1}" "peer$i.times") $i"; done | sort -g | sed 's/.* //;q')
	BEST=peer$i
	BEST_NAME=$(name_of_peer "${peers[i]}")
}

wants_more() {
	[[ ! -s $1.times ]] || awk '{ sum += $1 } END { exit !(NR < 3 || sum < 5) }' "$1.times"
}

# print_row TITLE GOAL OURS PEER UNIT ANSWERS [CPU MEMORY]
print_row() {
	awk -v row="$ROW" -v title="$1" -v goal="$2" -v ours="$3" -v peer="$4" -v unit="$5" \
		-v name="$BEST_NAME" -v answers="$6" -v cpu="${7-}" -v memory="${8-}" '
		function shown(value) {
			if (unit != "s") return sprintf("%.0f %s", value, unit)
			return value < 1 ? sprintf("%.1f ms", value * 1000) : sprintf("%.2f s", value)
		}
		BEGIN {
			ratio = peer / ours
			printf row, title, shown(ours), shown(peer), name, sprintf("%.*fx", ratio < 2 ? 2 : 1, ratio),
				goal "x" (ratio < goal ? " no" : ""), cpu, memory, answers
		}'
}

# both COLUMN FORMAT: "ours / peer" for the last race.
both() {
	# shellcheck disable=SC2059
	printf "$2 / $2" "$(median "$1" ours.times)" "$(median "$1" "$BEST.times")"
}

# report TITLE GOAL [CHECK...]: the last race's row. CHECK succeeds if the answers agree.
report() {
	local answers=- column=${RACE_BY:-1}
	if (($# > 2)); then
		answers=agree
		# shellcheck disable=SC2034 # the exit status
		"${@:3}" || answers=DIFFER DISAGREED=1
	fi
	print_row "$1" "$2" "$(median "$column" ours.times)" "$(median "$column" "$BEST.times")" s \
		"$answers" "$(both 2 %.2f)" "$(both 3 %.0f)"
}

# top_shares FILE: the twenty largest percentages that start a row of a report.
top_shares() {
	awk '$1 ~ /^[-+]?[0-9.]+%?$/ && $1 ~ /\./ && /^ *[-+0-9]/ { print $1 + 0 }' "$1" | sort -gr | sed -n 1,20p
}

# shares_agree [TOLERANCE]: names are not compared, since aliases are chosen differently.
shares_agree() {
	paste <(top_shares ours.out) <(top_shares "$BEST.out") |
		awk -v tolerance="${1:-0.011}" '
			NF != 2 || $1 - $2 > tolerance || $2 - $1 > tolerance { bad = 1 }
			END { exit bad || !NR }'
}
