# shellcheck shell=bash
# For tests that sample the acts workload exactly.

# shellcheck disable=SC2034 # used by the files that load this one
EXACT=(-e page-faults:u -c 1)

setup_file() {
	cd "$BATS_FILE_TMPDIR" && workload acts && workload detach
}

setup() {
	need_perf
	enter_scratch
	cp "$BATS_FILE_TMPDIR"/{acts,detach} .
}

# touches [FILE]: the samples of a raw stream in each touch_ function, as "a=100 b=200".
touches() {
	symbolize "$@" | tally sym | awk '$2 ~ /^touch_/ { printf "%s%s=%s", gap, substr($2, 7), $1; gap = " " }'
}

# began FILE: whether a sampler has started to write its stream there.
began() {
	grep -qs '^#types' "$1"
}

# sum_of LINE KEY <STREAM: the sum of that key over those metadata lines.
sum_of() {
	awk -F'\t' -v line="#$1" -v key="$2=" '
		$1 == line { for (i = 2; i <= NF; i++) if (index($i, key) == 1) sum += substr($i, length(key) + 1) }
		END { print sum + 0 }'
}

# ended PID: whether a process that is not our child has gone.
ended() {
	[[ ! -e /proc/$1 ]] || grep -qs '^State:.Z' "/proc/$1/status"
}

# finish PID: waits for a background job, and sets STATUS.
finish() {
	STATUS=0
	wait "$1" || STATUS=$?
}

# filters_are_ready GROUP COUNT: whether so many filters in a process group now handle SIGINT.
filters_are_ready() {
	local pid ready=0
	for pid in $(pgrep -g "$1" '^(symbolize|histo|fmt)$'); do
		((0x$(awk '/^SigCgt/ { print $2 }' "/proc/$pid/status") & 2)) && ready=$((ready + 1))
	done
	((ready == $2))
}
