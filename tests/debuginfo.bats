#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # frames hold backquotes; run sets stderr
# Inlined frames and source lines are the same however the debug info was made and stored.
load helper

setup() {
	need_perf
	enter_scratch
}

build() {
	"${COMPILER:-cc}" -O2 -g -D_GNU_SOURCE -o inlined "$ROOT/tests/workloads/inlined.c" "$@"
}

# Small copies of the stack, so that the smallest rings hold the whole run.
record() { pmu-sample --call-graph dwarf,2048 -e page-faults:u -c 1 ./inlined >raw; }

# seen [OPTION...]: the count, line, file and frames from main on, of the samples in work.
seen() {
	symbolize --srcline "$@" raw >named || return
	columns sym srcline srcfile stack <named | awk '$1 == "work" {
		sub(/.*\//, "", $2)
		sub(/.*\//, "", $3)
		frames = ""
		for (i = split($4, frame, ";"); i > 0 && frames !~ /^ main/; i--) {
			split(frame[i], part, "`")
			frames = " " (part[3] ~ /i/ ? "[" part[2] "]" : part[2]) frames
		}
		print $2, $3 frames
	}' | sort | uniq -c | sed 's/^ *//'
}

all_is_known() {
	local line
	line=$(grep -n 'the faulting line' "$ROOT/tests/workloads/inlined.h" | cut -d: -f1)
	record
	same "$(seen "$@")" "100 inlined.h:$line inlined.c main [enter] work [store_each] [store]"
}

split_off() {
	objcopy --only-keep-debug inlined "$1"
	strip inlined
}

@test "gcc: DWARF 4 and 5, and LTO" {
	local flag
	for flag in -gdwarf-4 -gdwarf-5 -flto; do
		build $flag
		all_is_known
	done
}

@test "clang: DWARF 4 and 5, and LTO" {
	local flag
	for flag in -gdwarf-4 -gdwarf-5 -flto; do
		COMPILER=clang build -fuse-ld=lld $flag
		all_is_known
	done
}

@test "split DWARF in .dwo files" {
	local compiler version
	for compiler in cc clang; do
		for version in 4 5; do
			COMPILER=$compiler build -gdwarf-$version -gsplit-dwarf
			compgen -G '*.dwo'
			all_is_known
			rm ./*.dwo
		done
	done
}

@test "a FIFO in place of a .dwo file costs only the inlined frames" {
	build -gsplit-dwarf
	local dwo=(*.dwo)
	rm "${dwo[0]}" && mkfifo "${dwo[0]}"
	record
	contains "$(seen)" "100 inlined.h:"
}

@test "sections compressed with zlib, in both ways" {
	local method
	for method in zlib-gabi zlib-gnu; do
		build
		objcopy --compress-debug-sections=$method inlined
		all_is_known
	done
}

@test "sections compressed with zstd" {
	build
	objcopy --compress-debug-sections=zstd inlined || skip "this objcopy has no zstd"
	all_is_known
}

@test "a debug file found by debuglink" {
	build -Wl,--build-id=none
	split_off inlined.debug
	objcopy --add-gnu-debuglink=inlined.debug inlined
	all_is_known
}

@test "a debug file found by build id" {
	build -Wl,--build-id=0x0011223344556677
	mkdir -p debug/.build-id/00
	split_off debug/.build-id/00/11223344556677.debug
	all_is_known --debug-dir debug
}

@test "a file shared through dwz, in GNU's way and DWARF 5's" {
	local flags
	for flags in -r -r5; do
		build
		cp inlined twin
		dwz $flags -m shared inlined twin
		all_is_known
	done
}

@test "a dwz file of another build gives no names" {
	build -Dstore=other -Dstore_each=other_each
	cp inlined twin
	dwz -m shared inlined twin
	mv shared foreign
	build
	cp inlined twin
	dwz -m shared inlined twin
	mv foreign shared
	record
	same "$(seen | cut -d' ' -f1,4-)" "100 main work"
}

@test "MiniDebugInfo has names but no lines, so srcline is the offset" {
	build
	objcopy --only-keep-debug inlined mini
	strip --strip-debug mini
	xz mini
	strip inlined
	objcopy --add-section .gnu_debugdata=mini.xz inlined
	record
	[[ $(seen) =~ ^100\ work\+0x[0-9a-f]+\  ]]
	same "$(symbolize raw | columns stack | grep -c '`main;inlined`work$')" 100
}

@test "a function that the linker dropped lends its lines to no other" {
	{
		echo 'volatile int sink; void dropped(void) {'
		printf 'sink = %d;\n' {1..2000}
		echo '}'
		echo '#include "inlined.c"'
	} >both.c
	cc -O2 -g -D_GNU_SOURCE -I"$ROOT/tests/workloads" -ffunction-sections -Wl,--gc-sections \
		-o inlined both.c
	record
	symbolize --srcline raw | tally sym srcline | grep -E ' (work|main|_start) ' >lines
	contains "$(cat lines)" "100 work "
	lacks "$(cat lines)" both.c
}

@test "damaged debug info costs no frame and no sample" {
	local section size at
	build -Wl,--build-id
	record
	mv inlined sound
	for section in info abbrev line str line_str rnglists; do
		objcopy --dump-section ".debug_$section=bytes" sound unused
		size=$(stat -c %s bytes)
		for at in 0 $((size / 5)) $((size / 2)) $((size * 4 / 5)); do
			cp bytes damaged
			printf '\377\377\377\377\177\001\200\377' |
				dd of=damaged bs=1 seek="$at" conv=notrunc status=none
			objcopy --update-section ".debug_$section=damaged" sound inlined
			symbolize --srcline raw >named
			same "$(grep -vc '^#' named)" "$(grep -vc '^#' raw)"
			same "$(columns stack <named | grep -c '`main[;`].*`work')" 100
		done
	done
}

@test "--addr2line gives the same, from one process for each file, and leaves none behind" {
	local program pid
	build
	for program in addr2line eu-addr2line; do
		printf '#!/bin/sh\necho $$ "$(readlink /proc/$$/fd/3)" >>started\nexec %s "$@"\n' $program >logged
		chmod +x logged
		all_is_known --addr2line ./logged
		same "$(grep -c /inlined started)" 1
		while read -r pid _; do
			[[ ! -e /proc/$pid ]]
		done <started
		rm started
	done
}

@test "an --addr2line that cannot be run is an error; one that dies costs only the lines" {
	build
	record
	run -1 --separate-stderr symbolize --srcline --addr2line ./missing raw
	contains "$stderr" "cannot run ./missing"
	run -0 --separate-stderr symbolize --srcline --addr2line false raw
	contains "$stderr" "false ended"
	same "$(columns sym <<<"$output" | grep -cx work)" 100
}
