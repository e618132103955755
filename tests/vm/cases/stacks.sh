#!/bin/sh
# Unwinding on arm64: link registers, frame records, signal frames and signed return addresses.
# workload: with-fp stacks.c -fno-stack-clash-protection
# workload: without-fp stacks.c -fno-stack-clash-protection -O2 -fomit-frame-pointer
# workload: with-pac stacks.c -fno-stack-clash-protection -mbranch-protection=standard
# workload: with-static stacks.c -O2 -static
# workload: inlined inlined.c -O2
# machine: pointer-authentication

# Each stack, with a run of frames in another file than the workload's as that file's name.
stacks() {
	symbolize --no-inline | columns stack | awk -F';' '{
		stack = last = ""
		for (i = 1; i <= NF; i++) {
			split($i, part, "`")
			name = part[1] ~ /^with/ ? part[2] : part[1]
			sub(/\.so.*/, "", name)
			if (name != last) stack = stack (i > 1 ? " " : "") name
			last = name
		}
		print stack
	}'
}

# commonest PROGRAM CASE
commonest() {
	pmu-sample -g -e page-faults:u -c 1 "$@" | stacks | sort | uniq -c | sort -rn | sed 's/^ *//; q'
}

gives() {
	for program in with-fp without-fp with-pac; do
		same "$program $(commonest $program "$1")" "$program 100 $2"
	done
}

test_a_leaf_in_a_library_has_its_caller() { gives outer '_start libc main outer middle libc'; }
test_a_wide_frame_is_crossed() { gives wide '_start libc main wide leaf'; }
test_a_realigned_frame_is_crossed() { gives realigned '_start libc main realigned leaf'; }
test_deep_recursion_is_whole() { gives deep '_start libc main deep recurse leaf'; }
test_a_last_call_is_its_functions() { gives ends_in_call '_start libc main ends_in_call never_returns leaf'; }
test_a_signal_frame_is_crossed() { gives signalled '_start libc main signalled traps [vdso] handler leaf'; }
test_the_vdso_has_its_callers() { gives in_vdso '_start libc main in_vdso libc [vdso]'; }
test_a_thread_is_whole() { gives threaded 'libc worker leaf'; }

test_assembly_with_no_cfi_has_the_caller_in_its_link_register() {
	same "$(commonest with-fp calls_bare)" '100 _start libc main calls_bare bare'
	same "$(commonest without-fp calls_bare)" '100 [truncated] calls_bare bare'
}

test_generated_code_is_crossed_by_its_frame_pointer() {
	same "$(commonest with-fp compiled)" '100 _start libc main compiled [jit] leaf'
	same "$(commonest with-pac compiled)" '100 _start libc main compiled [jit] leaf'
	same "$(commonest without-fp compiled)" '100 [truncated] compiled [jit] leaf'
}

test_frame_pointers_go_on_past_the_copy() {
	same "$(commonest with-fp untouched)" '100 _start libc main untouched leaf'
	same "$(commonest with-pac untouched)" '100 _start libc main untouched leaf'
	same "$(commonest without-fp untouched)" '100 [truncated] main untouched leaf'
}

test_a_static_program_is_whole() {
	same "$(commonest with-static wide | sed 's/ __libc[a-z_]*//g')" '100 _start main wide leaf'
}

test_stacks_are_whole_at_any_instruction_of_a_process() {
	pmu-sample -g -e cycles:u -c 97 with-pac stepped | stacks >all
	between "$(wc -l <all)" 100 100000
	grep -c truncated all | awk -v all="$(wc -l <all)" '{ print 100 * $1 / all }' >percent
	between "$(cat percent)" 0 1
}

test_inlined_frames_are_found() {
	same "$(pmu-sample -g -e page-faults:u -c 1 inlined | symbolize | columns stack |
		grep -c 'main;inlined.enter.i;inlined.work;inlined.store_each.i;inlined.store.i$')" 100
}
