# shellcheck shell=bash
# Small streams for the tests of fmt, written with | for TAB.

tabs() { tr '|' '\t'; }

# histogram [LINE...]: two libraries, of which libz has a row below the limit. LINEs end it.
histogram() {
	tabs <<-'END'
		#pmupipe|1|histogram
		#event|name=cpu-clock|unit=ns
		#keys|dso|sym
		#fields|overhead|samples|period|event|dso|sym|overhead_sys|overhead_us
		#types|real|int|int|text|text|text|real|real
		#total|event=cpu-clock|depth=0|samples=2000|period=500000000|rows=4|hidden_rows=1|hidden_period=2500000
		#total|event=cpu-clock|depth=1|samples=1210|period=302500000|overhead=60.5|key1=libz.so.1
		#total|event=cpu-clock|depth=1|samples=790|period=197500000|overhead=39.5|key1=[kernel.kallsyms]
		45.000000|900|225000000|cpu-clock|libz.so.1|deflate|0|45.000000
		39.500000|790|197500000|cpu-clock|[kernel.kallsyms]|clear_page|39.500000|0
		15.000000|300|75000000|cpu-clock|libz.so.1|Map<int, long>::get|0|15.000000
	END
	printf '%s\n' "${@:-#end}" | tabs
}

# table FIELDS TYPES [RECORD...]
table() {
	printf '%s\n' '#pmupipe|1|table' "#fields|$1" "#types|$2" "${@:3}" '#end' | tabs
}

# samples RECORD...: named samples, each "comm|event|period|stack".
samples() {
	printf '%s\n' '#pmupipe|1|samples' '#event|name=cpu-clock|unit=ns' \
		'#fields|comm|event|period|stack|dso|sym' '#types|text|text|int|text|text|text' \
		"${@/%/|app|leaf}" '#end|duration=2.000000000' | tabs
}

# Stacks with frames of every kind. They weigh 100 in all.
# shellcheck disable=SC2016
mixed_samples() {
	samples 'app|cpu-clock|30|app`main;app`work;app`tiny`i`work.h:7' \
		'app|cpu-clock|10|app`main;app`work;libc.so.6`read;[kernel.kallsyms]`sys_read`k' \
		'app|cpu-clock|20|app`main;[jit]`script`j;[jit]`script`j' \
		'app|cpu-clock|25|app`main;app`work;app`tiny`i`work.h:8' \
		'other|cpu-clock|15|[truncated];libc.so.6`[unknown]'
}

# at_terminal COLUMNS COMMAND: runs the shell command on a terminal of that width.
at_terminal() {
	TERM=xterm SHELL=/bin/sh script -qec "stty cols $1; $2" /dev/null | tr -d '\r'
	return "${PIPESTATUS[0]}"
}
