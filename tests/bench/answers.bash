# shellcheck shell=bash
# Checks that ours.out and the fastest peer's output, $BEST.out, give the same answer.

# top_shares FILE: the twenty largest percentages that start a row of a report, CSV or JSON. Each
# counts once, since overloads that call each other are one row for us and two for perf.
# Only perf writes a share of 0.
top_shares() {
	sed -nE 's/^(\{"overhead": ?| *)\+?(-?[0-9]+\.[0-9]+)[%, ].*/\2/p' "$1" |
		awk '$1 != 0 { printf "%.2f\n", $1 }' | sort -gru | sed -n 1,20p
}

# shares_agree [TOLERANCE]: names are not compared, since aliases are chosen differently.
shares_agree() {
	paste <(top_shares ours.out) <(top_shares "$BEST.out") |
		awk -v tolerance="${1:-0.011}" '
			NF != 2 || $1 - $2 > tolerance || $2 - $1 > tolerance { bad = 1 }
			END { exit bad || !NR }'
}

# The lines of our call graphs start with a share too, so only those with two are kept.
graph_rows_agree() {
	sed -i -nE '/^ *[0-9.]+% +[0-9.]+% /p' ours.out
	shares_agree 0.1
}

# selves_agree INPUT KEYS: for jobs whose rows differ by design. perf gives each address of stripped
# code a row, and unwinders differ on stacks that were cut; the samples' own shares must be equal.
selves_agree() {
	symbolize --max-stack 0 "$1.raw" | histo -s "$2" | fmt >ours.out
	"${PERFS[0]}" report --stdio -s "$2" --no-children -g none --no-inline -i "$1.data" >"$BEST.out" 2>/dev/null
	shares_agree 0.011
}

period_of() {
	"${PERFS[0]}" script -G -F period -i "$1.data" | awk '{ sum += $1 } END { printf "%.0f", sum }'
}

# folded_is_whole INPUT
folded_is_whole() {
	[[ $(awk '{ sum += $NF } END { printf "%.0f", sum }' ours.out) == "$(period_of "$1")" ]]
}

rows_agree() {
	(($(grep -c '^ *[0-9]' ours.out) == $(grep -c '^ *[0-9]' "$BEST.out")))
}

samples_agree() {
	(($(grep -vc '^#' ours.out) == $(grep -c . "$BEST.out")))
}

sums_agree() {
	cmp -s <(awk -F'\t' '!/^#/ { print $3, $5 }' ours.out | sort) <(sort "$BEST.out")
}

# flame_is_whole INPUT
flame_is_whole() {
	local samples
	samples=$("${PERFS[0]}" script -G -F period -i "$1.data" | wc -l)
	[[ $(grep -m1 -oP '<title>all: 100.00%, \K[0-9,]+' ours.out | tr -d ,) == "$samples" ]]
}

# pprof_is_whole INPUT: a sample's values are its count and its period.
pprof_is_whole() {
	[[ $(zcat ours.out | protoc-c --proto_path="$ROOT/lib" --decode=perftools.Profile render/perftools.proto |
		awk '$1 == "value:" && count++ % 2 { sum += $2 } END { printf "%.0f", sum }') == "$(period_of "$1")" ]]
}

# How often the two busiest tasks ran, in scheduler summaries.
runs_agree() {
	local ours
	ours=$(awk '$1 ~ /^[0-9]+$/ { print $4 }' ours.out | sort -rn | sed -n 1,2p)
	[[ $ours && $ours == "$(sed -nE 's/.*\] +-?[0-9]+ +([0-9]+) .*/\1/p' "$BEST.out" | sort -rn | sed -n 1,2p)" ]]
}
