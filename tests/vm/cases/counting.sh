#!/bin/sh
# Counting on a real PMU driver, with seven counters. Each instruction takes one cycle.
# workload: counted counted.c

# repeated COUNT WORD: a list for -e.
repeated() { yes "$2" | head -n "$1" | paste -sd,; }

test_twenty_million_more_instructions_count_as_exactly_that() {
	less=$(pmu-count -x, -e instructions:u counted spin=20000000 | cut -d, -f1)
	more=$(pmu-count -x, -e instructions:u counted spin=40000000 | cut -d, -f1)
	# Each timer interrupt on the way adds one, and start-up varies with the addresses that it gets.
	between $((more - less)) 19999500 20000500
}

test_generic_raw_and_sysfs_spellings_of_an_event_agree() {
	pmu=$(basename /sys/bus/event_source/devices/armv8*)
	pmu-count --records -e "{instructions,r08,$pmu/event=0x8/,$pmu/inst_retired/,inst_retired}:u" \
		counted spin=20000000 | columns count | uniq -c >counts
	read -r rows count <counts
	same "$rows" 5
	between "$count" 20000000 20500000
}

test_user_and_kernel_mode_add_up() {
	pmu-count -x, -e '{instructions,instructions:u,instructions:k}' counted getppid=10000 | cut -d, -f1 | paste -s >counts
	read -r all user kernel <counts
	between "$kernel" 1000000 "$all"
	between $((user + kernel)) $((all * 99 / 100)) $((all * 101 / 100))
}

test_the_default_report_has_a_frequency_and_instructions_per_cycle() {
	pmu-count counted spin=200000000 2>report
	between "$(awk '/GHz/ { print $4 }' report)" 0.99 1.01
	contains "$(cat report)" '1.00 insn per cycle'
}

test_a_group_that_fits_runs_all_the_time() {
	same "$(pmu-count -x, -e "{$(repeated 7 cycles:u)}" counted spin=20000000 | cut -d, -f1,5 | uniq | cut -d, -f2)" 100.00
}

test_a_group_that_opens_but_never_runs_is_named_as_the_cause() {
	pmu-count -a -x, -e "{$(repeated 8 cycles:u)}" counted spin=20000000 >counts 2>errors
	same "$(cut -d, -f1 counts | uniq)" '<not counted>'
	contains "$(cat errors)" 'more members than there are free counters'
}

test_a_group_that_the_kernel_refuses_is_named_as_the_cause() {
	same "$(pmu-count --group -e "$(repeated 8 cycles:u)" counted 2>errors || echo $?)" 1
	contains "$(cat errors)" 'its group has more members than the PMU has counters'
}

test_pinned_events_that_do_not_fit_are_not_zero() {
	pmu-count -x, -e "$(repeated 8 cycles:uD)" counted spin=20000000 >counts 2>errors
	between "$(head -n 1 counts | cut -d, -f1)" 20000000 20500000
	same "$(tail -n 1 counts | cut -d, -f1)" '<not counted>'
	contains "$(cat errors)" 'is pinned'
}

test_multiplexed_events_are_scaled_to_the_true_count() {
	pmu-count --records -e "$(repeated 12 cycles:u)" counted spin=400000000 | columns status count raw >counts
	same "$(wc -l <counts)" 12
	while read -r status count raw; do
		same "$status" scaled
		between "$count" 396000000 404000000
		between "$raw" 200000000 270000000
	done <counts
}

test_no_scale_leaves_counts_as_they_are_and_shows_the_coverage() {
	pmu-count -x, --no-scale -e "$(repeated 12 cycles:u)" counted spin=400000000 | head -n 1 >counts
	between "$(cut -d, -f1 counts)" 200000000 270000000
	between "$(cut -d, -f5 counts)" 50 67
}

test_each_interval_is_scaled_by_its_own_coverage() {
	pmu-count -x, -I 100 --interval-count 3 -e "$(repeated 12 cycles:u)" counted spin=900000000 | cut -d, -f2,6 >counts
	same "$(wc -l <counts)" 36
	while IFS=, read -r count coverage; do
		between "$count" 92000000 101000000
		between "$coverage" 45 75
	done <counts
}

test_an_event_that_this_pmu_lacks_is_said_to_be_so() {
	same "$(pmu-count -x, -e '{L1-dcache-loads,instructions:u}' counted 2>errors | cut -d, -f1 | tr -d 0-9)" '<not supported>'
	contains "$(cat errors)" 'this machine does not support it'
	same "$(pmu-list cycle[s] L1-dcache-loads | columns name usable | paste -sd,)" 'cycles yes,L1-dcache-loads no'
}

test_kprobes_count_exactly_in_children_too_and_leave_nothing_behind() {
	probes=kprobe:__arm64_sys_getppid,kretprobe:__arm64_sys_getppid
	same "$(pmu-count -x, -e $probes counted getppid=100 fork getppid=20 thread getppid=3 | cut -d, -f1 | paste -s)" "$(printf '123\t123')"
	same "$(pmu-count -x, -a -e $probes counted getppid=100 | cut -d, -f1 | uniq)" 100
	same "$(grep -c tracefs /proc/mounts || true)" 0
	same "$(unshare -m sh -c 'mount -t tracefs none /sys/kernel/tracing && cat /sys/kernel/tracing/kprobe_events')" ''
	same "$(pmu-count -e kprobe:no_such_function true 2>errors || echo $?)" 1
	contains "$(cat errors)" 'there is no such function'
}

test_uprobes_count_exactly() {
	same "$(pmu-count -x, -e uprobe:/bin/counted:counted_function counted calls=100 fork calls=20 | cut -d, -f1)" 120
}

test_a_sensor_is_read_in_its_unit() {
	load_nvme
	same "$(pmu-count -x, -e hwmon_nvme/temp1/,temp_composite true | cut -d, -f1-3)" '49.850000,°C,hwmon_nvme/temp1/
49.850000,°C,hwmon_nvme/temp_composite/'
	same "$(pmu-list hwmon | columns name unit usable)" 'hwmon_nvme/temp1/ °C yes'
}

test_at_debians_paranoid_level_a_user_gets_rusage_and_the_cure() {
	as_nobody pmu-count -x, -e page-faults,cycles counted faults=1000 >counts 2>errors
	between "$(awk -F, '$3 == "page-faults:rusage" { print $1 }' counts)" 1000 1200
	contains "$(cat counts)" '<not counted>,,cycles'
	contains "$(cat errors)" 'perf_event_paranoid is 3. Run "sudo /bin/pmu-count ..."'
	contains "$(cat errors)" 'sudo sysctl kernel.perf_event_paranoid=2'
}

test_the_sysctl_that_the_cure_names_works() {
	sysctl -qw kernel.perf_event_paranoid=2
	as_nobody pmu-count -x, -e instructions counted spin=20000000 >counts
	sysctl -qw kernel.perf_event_paranoid=3
	same "$(cut -d, -f3 counts)" instructions:u
	between "$(cut -d, -f1 counts)" 20000000 20500000
}

test_counting_a_thread_ends_with_it_on_a_kernel_with_no_pidfd_for_threads() {
	counted thread wait=go spin=20000000 &
	until [ -e go.ready ]; do sleep 0.01; done
	thread=$(find /proc/$!/task -mindepth 1 -maxdepth 1 ! -name $! -exec basename {} \;)
	(sleep 0.2 && touch go) &
	between "$(pmu-count -x, -t "$thread" -e instructions:u | cut -d, -f1)" 20000000 20500000
}
