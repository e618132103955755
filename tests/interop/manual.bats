#!/usr/bin/env bats
# The pages with examples that tests/manual.bats leaves out, since they need heavy programs.
load ../helper
load ../manual

@test "the examples that need perf, Go, parallel, SQLite or setcap run" {
	local page
	prepare_examples
	export PARALLEL_HOME=$SCRATCH/.parallel SHELL=$BASH
	perf record -q -g -e cpu-clock -o pmu-import.data ./solver
	perf script -i pmu-import.data >out.perf
	# Many on one CPU, so that some run is delayed.
	perf sched record -q -o pmu-timehist.data taskset -c 0 sh -c 'for n in 1 2 3 4 5 6; do ./solver & done; wait'
	for page in $(pages); do
		examples "$page" >.found
		grep -Eaq "$HEAVY" .found || continue
		if [[ $page == *timehist* ]]; then cp pmu-timehist.data perf.data; else cp pmu-import.data perf.data; fi
		run_examples "$page"
	done
}
