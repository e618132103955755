#!/usr/bin/env bats
# pmu-sample -g gives the true callers, or says that it cannot.
load helper

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	workload stacks -fno-stack-clash-protection && mv stacks with-fp
	workload stacks -fno-stack-clash-protection -O2 -fomit-frame-pointer && mv stacks without-fp
}

setup() {
	need_perf
	((EUID == 0)) || [[ $(ulimit -l) == unlimited ]] ||
		skip "exact counts of samples with stack copies need more locked memory than this user has"
	enter_scratch
	cp "$BATS_FILE_TMPDIR"/with{,out}-fp .
}

# commonest <RAW: "COUNT STACK" for the commonest stack. A run of frames in another file than the
# workload's becomes that file's name, since what is inside a library depends on its version.
commonest() {
	symbolize --no-inline | columns stack | awk -F';' '{
		stack = last = ""
		for (i = 1; i <= NF; i++) {
			split($i, part, "`")
			name = part[1] ~ /^(with|stacks)/ ? part[2] : part[1]
			sub(/\.so.*/, "", name)
			if (name != last || name == "recurse") stack = stack (i > 1 ? " " : "") name
			last = name
		}
		print stack
	}' | sort | uniq -c | sort -rn | sed 's/^ *//; q'
}

# faults [OPTION...] PROGRAM CASE
faults() { pmu-sample -e page-faults:u -c 1 "${@:1:$#-2}" -- "${@: -2}"; }

# gives CASE STACK: with and without frame pointers.
gives() {
	same "$(faults -g ./with-fp "$1" | commonest)" "100 $2"
	same "$(faults -g ./without-fp "$1" | commonest)" "100 $2"
}

repeated() { printf " $1%.0s" $(seq "$2"); }

@test "the caller of a library function with no frame pointer is there" {
	gives outer "_start libc main outer middle libc"
}

@test "an unprivileged user gets the same stacks" {
	need_nobody
	workload stacks -no-pie -fno-stack-clash-protection
	# One sample, since this user's rings are too small for a burst of them.
	local event
	event=mem:0x$(nm stacks | awk '$3 == "leaf" { print $1 }'):x
	same "$(as_nobody pmu-sample -g -e "$event" -c 1 ./stacks wide | commonest)" \
		"1 _start libc main wide leaf"
	same "$(as_nobody pmu-sample -g -e "$event" -c 1 ./stacks untouched | commonest)" \
		"1 [truncated] libc main untouched leaf"
	contains "$(as_nobody pmu-sample --call-graph fp -e page-faults:u -c 1 ./stacks wide | commonest)" \
		"libc main wide leaf"
}

@test "a frame of 20 KB is crossed" {
	gives wide "_start libc main wide leaf"
}

@test "a frame that realigns the stack is crossed" {
	gives realigned "_start libc main realigned leaf"
}

@test "past the end of the copy, frame pointers go on, and the cut is marked" {
	same "$(faults -g ./with-fp untouched | commonest)" "100 [truncated] libc main untouched leaf"
	same "$(faults -g ./without-fp untouched | commonest)" "100 [truncated] untouched leaf"
}

@test "recursion 300 deep is whole, and counts once in children" {
	gives deep "_start libc main deep$(repeated recurse 300) leaf"
	faults -g ./without-fp deep | symbolize | histo -s sym | columns sym children >rows
	same "$(sed -n 's/^recurse //p' rows)" "$(sed -n 's/^deep //p' rows)"
}

@test "recursion beyond the copy is marked" {
	[[ $(faults -g ./without-fp deeper | commonest) =~ ^100\ \[truncated\](\ recurse)+\ leaf$ ]]
}

@test "--max-stack keeps the innermost frames, and marks the cut" {
	same "$(faults -g --max-stack 4 ./without-fp deep | commonest)" \
		"100 [truncated] recurse recurse recurse leaf"
}

@test "bfd, gold and lld, as PIE, non-PIE and static, give nine equal results" {
	local linker form
	cc -O2 -D_GNU_SOURCE -fPIE -c "$ROOT/tests/workloads/stacks.c"
	for linker in bfd gold lld; do
		for form in -pie -no-pie -static; do
			cc -pthread -fuse-ld=$linker $form -o stacks stacks.o
			# A static program has the C library's functions under its own name.
			same "$linker $form $(faults -g ./stacks outer | commonest |
				sed -E 's/ _*(libc|memset)[a-z0-9_]*//g')" "$linker $form 100 _start main outer middle"
		done
	done
}

@test "CFI is found in .debug_frame, compressed or not" {
	workload stacks -O2 -fomit-frame-pointer -fno-asynchronous-unwind-tables -fno-unwind-tables
	same "$(faults -g ./stacks wide | commonest)" "100 _start libc main wide leaf"
	objcopy --compress-debug-sections=zlib stacks
	same "$(faults -g ./stacks wide | commonest)" "100 _start libc main wide leaf"
}

@test "a call that is a function's last instruction belongs to that function" {
	gives ends_in_call "_start libc main ends_in_call never_returns leaf"
}

@test "a signal handler leads to the function that was interrupted" {
	local trampoline=libc
	[[ $(uname -m) == aarch64 ]] && trampoline='[vdso]'
	gives signalled "_start libc main signalled traps $trampoline handler leaf"
	same "$(faults -g ./without-fp other_stack | commonest)" \
		"100 [truncated] traps $trampoline handler leaf"
}

@test "the vDSO has its callers" {
	gives in_vdso "_start libc main in_vdso libc [vdso]"
}

@test "a thread's stack is whole at its own entry" {
	gives threaded "libc worker leaf"
}

@test "generated code is crossed by its frame pointer" {
	gives compiled "_start libc main compiled [jit] leaf"
}

@test "assembly with neither CFI nor a frame pointer is cut, not given the wrong caller" {
	[[ $(uname -m) == x86_64 ]] || skip "the link register has the caller"
	gives calls_bare "[truncated] bare"
}

@test "every instruction of a PLT stub, a prologue and an epilogue has the true callers" {
	[[ $(uname -m) == x86_64 ]] || skip "reads x86-64 disassembly"
	local linker address
	for linker in bfd lld; do
		workload stacks -no-pie -fuse-ld=$linker -Wl,-z,lazy
		objdump -d --no-show-raw-insn stacks | awk '
			/>:$/ { wanted = /<(stepped|getppid@plt)>/ }
			wanted && /^ +[0-9a-f]+:/ && !/nop|int3|xchg/ { print "0x" substr($1, 1, length($1) - 1) }
		' >addresses
		while read -r address; do
			pmu-sample -g -e "mem:$address:x" -c 1 ./stacks stepped | commonest
		done <addresses >hits
		same "$(cut -d' ' -f2- hits | sort -u)" \
			$'_start libc main stepped\n_start libc main stepped getppid@plt'
		same "$(grep -c @plt hits)" 3
	done
}

@test "--call-graph fp follows frame pointers alone" {
	contains "$(faults --call-graph fp ./with-fp wide | commonest)" "libc main wide leaf"
	lacks "$(faults --call-graph fp ./without-fp wide | commonest)" "wide"
}

@test "--call-graph dwarf,SIZE sees that much of the stack, and no chain" {
	same "$(faults --call-graph dwarf,8192 ./with-fp wide | commonest)" "100 [truncated] wide leaf"
	same "$(faults --call-graph dwarf,24576 ./without-fp wide | commonest)" \
		"100 _start libc main wide leaf"
}

@test "a sampled stack has the addresses that eu-stack finds" {
	start ./without-fp spins >said
	await grep -q spinning said
	eu-stack -a -q -p "$PID" >found || skip "may not attach a debugger here"
	local frame address minus expected=
	while read -r frame address minus _; do
		[[ $frame == \#* ]] || continue
		[[ $minus == - ]] && ((address -= 1))
		expected=$(printf '0x%x' "$address")${expected:+;$expected}
	done <found
	same "$(pmu-sample -g -e cpu-clock:u -F 1000 --duration 0.3 -p "$PID" | columns stack | sort -u)" \
		"$expected"
}

@test "by frequency, shares follow periods and not sample counts" {
	workload bursts
	pmu-sample -g -e page-faults:u -F 2000 ./bursts | symbolize >named
	histo -s sym --no-children named | columns sym period samples | grep -E '^(bursty|steady) ' |
		sort >rows
	same "$(cat rows)" "$(columns sym period <named |
		awk '/^(bursty|steady) / { sum[$1] += $2; n[$1]++ } END { for (s in n) print s, sum[s], n[s] }' |
		sort)"
	awk '{ mean[$1] = $2 / $3 } END { exit !(mean["bursty"] > mean["steady"]) }' rows
}

@test "a stack inside exec, whose caller is destroyed, does not count as cut" {
	need_system_wide
	# Loading a program faults in the page where its zeroed data starts.
	pmu-sample -g -e page-faults:k -c 1 -- env env env true | symbolize | columns stack >stacks
	grep load_elf_binary stacks >loading || skip "this kernel's stacks do not show load_elf_binary"
	lacks "$(cat loading)" '[truncated]'
	lacks "$(cat loading)" '[unknown]`[unknown]'
}
