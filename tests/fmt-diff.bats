#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load helper
load streams

# comparison [PAIR]: work has doubled, idle is as it was, and old is gone.
comparison() {
	tabs <<-END
		#pmupipe|1|table
		#diff|base=a|new=b|base_runs=3|new_runs=1
		#keys|stack
		#fields|baseline|new|delta|ratio|change|noise|verdict|base_weight|new_weight|event|stack
		#types|real|real|real|real|real|real|text|real|real|text|text
		#total|event=e|depth=0|unit=ns|base_weight=100|new_weight=${1:-125}|change=25|noise=4|verdict=grew|base_samples=1000|new_samples=1250
		50|80|30|2|50|3|grew|50|100|e|a\`main;a\`work
		25|0|-25|0|-25|2|gone|25|0|e|a\`main;a\`old
		25|20|-5|1|0|2||25|25|e|a\`main;a\`idle
		#end
	END
}

@test "a diff is a table under the change of its total" {
	same "$(comparison | fmt)" "\
# From a (3 runs) to b (1 run). Change and noise are shares of the baseline's total.
# e: 100 ns to 125 ns, +25.00% ±4.00%, grew (1,000 and 1,250 samples)
# baseline     new    delta  ratio   change   noise  verdict  stack
    50.00%  80.00%  +30.00%  2.00x  +50.00%  ±3.00%  grew     main;work
    25.00%   0.00%  -25.00%  0.00x  -25.00%  ±2.00%  gone     main;old
    25.00%  20.00%   -5.00%  1.00x    0.00%  ±2.00%           main;idle"
}

@test "a diff of counts shows counts, not shares" {
	table 'baseline|new|ratio|event|unit' 'real|real|real|text|text' '2000.000000|3000.5|1.5|task-clock|ns' |
		sed '1a#diff\tcounts=1' >counts
	same "$(fmt --no-header counts)" "  2,000  3,000.500  ns  1.50x  task-clock"
}

@test "a differential flame graph has the new widths, and colours the change" {
	run -0 fmt --flame <(comparison)
	contains "$output" 'work (a): 80.00%, from 50 ns to 100 ns, +100.00%</title><rect width="100%" height="100%" fill="hsl(0,85%,64%)"'
	contains "$output" 'idle (a): 20.00%, from 25 ns to 25 ns, 0.00%</title><rect width="100%" height="100%" fill="hsl(220,0%,88%)"'
	contains "$output" "25.00% of the baseline was in stacks that are gone"
	same "$(comparison | fmt --folded)" $'main;idle 25 25\nmain;old 25 0\nmain;work 50 100'
}

@test "a picture of a diff is of one whole comparison" {
	run -1 fmt --flame <(comparison) <(comparison)
	contains "$output" "one comparison at a time"
	run -0 --separate-stderr fmt --flame <(comparison '250|hidden_rows=7')
	contains "$stderr" "left out 50.00% of e"
	run -2 fmt --pprof <(comparison)
}

@test "pmu-diff's own output renders, and its gate's status comes through" {
	need_perf
	workload faults
	pmu-sample --call-graph fp -e page-faults:u -c 1 ./faults 1 | symbolize >before
	pmu-sample --call-graph fp -e page-faults:u -c 1 ./faults 2 | symbolize >after
	run -3 --separate-stderr sh -c 'pmu-diff --fail-above 5 before after | fmt'
	[[ $(grep touch_300 <<<"$output") == *2.00x*grew* ]]
	contains "$(pmu-diff -s stack before after | fmt --flame)" "from 300 to 600, +100.00%"
}
