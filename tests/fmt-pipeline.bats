#!/usr/bin/env bats
# fmt at the end of the real pipeline, on exact counts.
load helper

setup() {
	enter_scratch
	need_perf
	workload faults
	pmu-sample --call-graph fp -e page-faults:u -c 1 ./faults | symbolize >named
}

@test "every format has the exact counts" {
	local expected=$'300 touch_300\n200 touch_200\n100 touch_100'
	histo -s dso,sym --no-children named >rows
	same "$(fmt -n rows | awk '/touch_/ { print $2, $NF }')" "$expected"
	same "$(fmt -H -n rows | awk '/touch_/ { print $2, $NF }')" "$expected"
	same "$(fmt -x, rows | awk -F, '/touch_/ { print $2, $6 }')" "$expected"
	same "$(fmt --json rows | jq -r '"\(.samples) \(.sym)"' | grep touch_)" "$expected"
	same "$(fmt --folded named | sed -n 's/^faults;.*;main;\(touch_.*\) \(.*\)/\2 \1/p' | sort -r)" "$expected"
	contains "$(fmt --flame named | grep '<title>touch_200 ')" "200 samples"
}

@test "a histogram by stack folds as its samples do" {
	same "$(histo -s comm,stack named | fmt --folded)" "$(fmt --folded named)"
}

@test "histo's call graph is drawn under its row" {
	run -0 sh -c 'histo -s sym --call-graph graph,5,caller,count named | fmt'
	[[ $output == *"[.] main"*"|-"*" 300 touch_300"*"|-"*" 200 touch_200"*"-"*" 100 touch_100"* ]]
}
