#!/usr/bin/env bats
# shellcheck disable=SC2016
load ../helper
load ../streams

pprof() { go tool pprof "$@" | tr -s ' '; }

@test "pprof reads our self and inclusive figures, inlined frames and labels" {
	mixed_samples | fmt --pprof >profile
	run -0 pprof -top profile
	contains "$output" "File: app"
	contains "$output" "Type: cpu"
	contains "$output" "Duration: 2s, Total samples = 100ns"
	contains "$output" " 55ns 55.00% 55.00% 55ns 55.00% tiny (inline)"
	contains "$output" " 20ns 20.00% 75.00% 20ns 20.00% script"
	contains "$output" " 0 0% 100% 85ns 85.00% main"
	contains "$(pprof -top -lines profile)" "30ns 30.00% tiny work.h:7 (inline)"
	contains "$(pprof -top -sample_index=samples profile)" "of 5 total"
	contains "$(pprof -top -tagfocus comm=other profile)" "accounting for 15ns, 15.00% of 100ns"
}

@test "each event is a sample type of its own, and warnings are comments" {
	samples 'a|cycles|5|a`f' 'a|faults|7|a`g' | sed '2a#note\ttext=user mode only' | fmt --pprof >profile
	contains "$(pprof -top profile)" "accounting for 5, 100% of 5 total"
	contains "$(pprof -top -sample_index=faults profile)" " 7 100% 100% 7 100% g"
	contains "$(pprof -comments profile)" "user mode only"
}

@test "a flat histogram is a profile too" {
	histogram | fmt --pprof >profile
	contains "$(pprof -top profile)" "225ms 45.23% deflate"
}

@test "pprof agrees with the exact counts of a real run" {
	need_perf
	workload faults
	pmu-sample -g -e page-faults:u -c 1 ./faults | symbolize | fmt --pprof >profile
	same "$(pprof -top profile | awk '/touch_/ { print $1, $6 }')" $'300 touch_300\n200 touch_200\n100 touch_100'
}
