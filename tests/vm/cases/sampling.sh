#!/bin/sh
# The sampling pipeline on the PMU's own interrupts. Each instruction takes one cycle.
# workload: counted counted.c

test_a_fixed_period_of_cycles_gives_the_exact_number_of_samples() {
	pmu-sample -e cycles:u -c 1000000 counted spin=100000000 | symbolize | histo -s dso,sym >histogram
	same "$(columns samples period event dso sym <histogram)" '100 100000000 cycles:u counted counted_spin'
}

test_the_default_event_is_cycles_and_the_table_names_the_hot_function() {
	pmu-sample counted spin=400000000 | symbolize | histo -s dso,sym | tee histogram | pmu-fmt >table
	columns event sym overhead <histogram | head -n 1 >top
	read -r event sym overhead <top
	same "$event $sym" 'cycles counted_spin'
	between "$overhead" 90 100
	contains "$(cat table)" counted_spin
}

test_each_event_of_a_group_gets_its_own_total() {
	pmu-sample -e '{cycles/period=1000000/,r11/period=2000000,name=raw/}:u' counted spin=100000000 | histo -s event >histogram
	same "$(columns samples event <histogram | sort)" '100 cycles/period=1000000/u
50 raw'
}
