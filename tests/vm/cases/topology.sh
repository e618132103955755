#!/bin/sh
# Sums over two sockets, each a NUMA node with two cores of two threads.
# machine: two-sockets
# workload: counted counted.c

# tens_of_millions OPTION...: each scope, its CPUs and its tens of millions of instructions, when CPUs 1, 2, 3
# and 6 run 1, 2, 4 and 8 of them.
tens_of_millions() {
	pmu-count -a --records -e instructions:u "$@" sh -c '
		taskset -c 1 counted spin=10000000; taskset -c 2 counted spin=20000000
		taskset -c 3 counted spin=40000000; taskset -c 6 counted spin=80000000' |
		columns scope cpus count | awk '{ print $1, $2, int($3 / 1e7 + 0.3) }' | paste -sd,
}

set_online() { echo "$2" >"/sys/devices/system/cpu/cpu$1/online"; }

test_each_cpu_has_its_own_count() {
	same "$(tens_of_millions -A)" 'CPU0 1 0,CPU1 1 1,CPU2 1 2,CPU3 1 4,CPU4 1 0,CPU5 1 0,CPU6 1 8,CPU7 1 0'
}

test_cores_of_one_number_in_two_sockets_stay_apart() {
	same "$(tens_of_millions --per-core)" 'S0-C0 2 1,S0-C1 2 6,S1-C0 2 0,S1-C1 2 8'
}

test_sockets_dies_and_nodes_are_sums_of_their_cpus() {
	same "$(tens_of_millions --per-socket | sed 's/S[0-9]* //g')" '4 7,4 8'
	same "$(tens_of_millions --per-die | sed 's/S[0-9]*-D0 //g')" '4 7,4 8'
	same "$(tens_of_millions --per-node)" 'N0 4 7,N1 4 8'
	same "$(tens_of_millions --per-node -C 1-2,7)" 'N0 2 3,N1 1 0'
	same "$(tens_of_millions)" 'all 8 15'
}

test_tool_events_describe_the_machine() {
	set_online 7 0
	pmu-count -x, -e num_cpus,num_cpus_online,num_cores,num_dies,num_packages,smt_on true >counts
	set_online 7 1
	same "$(cut -d, -f1 counts | paste -sd,)" 8,7,4,2,2,1
}

test_a_cpu_that_goes_offline_is_not_counted_until_it_is_back() {
	online=/sys/devices/system/cpu/cpu5/online
	pmu-count -C 5 -I 200 --records -e cpu-clock,context-switches,'{cycles,instructions}' \
		sh -c "sleep 0.5; echo 0 >$online; sleep 1; echo 1 >$online; sleep 1" >counts 2>errors
	for event in cpu-clock context-switches cycles instructions; do
		same "$(columns event status <counts | sed -n "s/^$event //p" | uniq | paste -sd,)" ok,not-counted,ok
	done
	between "$(columns event count <counts | sed -n 's/^cpu-clock //p' | tail -n 2 | head -n 1)" 190000000 210000000
	contains "$(cat errors)" 'CPU 5 went offline'
}

test_what_a_cpu_counted_before_it_went_offline_is_kept() {
	pmu-count -C 5 -x, -e cpu-clock,page-faults,'{cycles:u,instructions:u}' sh -c \
		'taskset -c 5 counted faults=1000 spin=20000000; echo 0 >/sys/devices/system/cpu/cpu5/online; sleep 0.1' >counts 2>errors
	set_online 5 1
	between "$(awk -F, '$3 == "page-faults" { print $1 }' counts)" 1000 1500
	between "$(awk -F, '$3 == "instructions:u" { print $1 }' counts)" 20000000 22000000
	contains "$(cat errors)" 'CPU 5 went offline'
}

test_a_cpu_that_comes_online_later_is_said_to_be_missing() {
	set_online 7 0
	pmu-count -a -x, -e cycles sh -c 'echo 1 >/sys/devices/system/cpu/cpu7/online' >counts 2>errors
	contains "$(cat errors)" 'CPU 7 came online after the start'
}
