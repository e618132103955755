#!/usr/bin/env bats
# pmu-count and docs/from-perf.md, beside perf itself.
load ../helper

@test "-x has the same fields as perf stat, and the same exact count" {
	need_system_wide
	workload counted -no-pie
	local options writes
	writes=mem:0x$(nm counted | awk '$3 == "counted_variable" { print $1 }')/8:w:u
	for options in '' '-r 2' '-I 10000' '-a -A' '-a --per-socket -I 10000' '-a --per-die' '-a --per-node'; do
		# shellcheck disable=SC2086 # several words
		same "$(pmu-count -x, $options -e cpu-clock true | sed -E 's/[0-9]+/9/g')" \
			"$(perf stat -x, $options -e cpu-clock true 2>&1 | sed -E 's/^ +//; s/[0-9]+/9/g')"
	done
	same "$(pmu-count -x, -e "$writes" ./counted calls=100 fork calls=23 | cut -d, -f1)" \
		"$(perf stat -x, -e "$writes" ./counted calls=100 fork calls=23 2>&1 | cut -d, -f1)"
}

@test "docs/from-perf.md has every option of perf 6.1" {
	[[ $(perf --version) == *' 6.1.'* ]] || skip "the page is about perf 6.1"
	local command
	for command in top stat report diff annotate 'sched timehist'; do
		# shellcheck disable=SC2086 # several words
		perf $command -h 2>&1 | sed -En 's/^ +(-., )?(--[A-Za-z0-9_-]+).*/\2/p' | sort >theirs
		[[ -s theirs ]]
		sed -n "/^## perf $command\$/,/^## /p" "$ROOT/docs/from-perf.md" | cut -d'|' -f2 | grep -Eo -- '--[a-z0-9_-]+' | sort -u >ours
		same "$(comm -23 theirs ours)" ''
	done
}
