#!/bin/sh
# What needs a stock kernel: modules, hidden addresses, and its refusal of ordinary users.
# workload: jit jit.c

test_a_module_that_is_loaded_during_the_run_is_named() {
	[ ! -e /dev/nvme0n1 ] || rmmod nvme nvme_core
	# Every request passes these, whereas a period of cycles can fall in step with the loop.
	pmu-sample -a -e block:block_rq_issue,block:block_rq_complete --call-graph fp -o raw &
	until grep -qs '^#types' raw; do sleep 0.1; done
	load_nvme
	dd if=/dev/nvme0n1 of=/dev/null bs=512 count=200 iflag=direct 2>/dev/null
	kill $!
	wait $!
	symbolize raw | columns stack | tr ';`' '\n ' | sort -u >rows
	contains "$(cat rows)" '[nvme] nvme_queue_rq'
	contains "$(cat rows)" '[nvme_core] nvme_'
	same "$(grep -c ' \$[xd]' rows)" 0
}

test_hidden_kernel_addresses_are_explained() {
	before=$(cat /proc/sys/kernel/kptr_restrict)
	echo 2 >/proc/sys/kernel/kptr_restrict
	pmu-sample -e cycles:k -c 20000 -o raw ls / >/dev/null
	echo "$before" >/proc/sys/kernel/kptr_restrict
	# An interrupt can arrive after the return to user mode.
	same "$(symbolize raw | columns mode dso sym | grep -v '^u' | sort -u)" 'k [kernel.kallsyms] [unknown]'
	contains "$(symbolize raw | histo | pmu-fmt)" kptr_restrict
}

test_a_jitdump_names_arm_code() {
	pmu-sample -e page-faults:u -c 1 jit dump | symbolize >named
	same "$(columns dso sym <named | grep -c '^.jit. first$')" 100
}

test_stock_debian_refuses_users_and_they_are_given_the_cure() {
	as_nobody pmu-sample true >/dev/null 2>said || status=$?
	same "$status" 1
	contains "$(cat said)" 'sudo sysctl kernel.perf_event_paranoid=2'
	contains "$(cat said)" "sudo $(realpath "$(which pmu-sample)")"
}

test_a_pmu_without_branch_records_says_so() {
	contains "$(pmu-sample -b true 2>&1)" 'branch records'
}
