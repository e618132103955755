#!/usr/bin/env bats
# symbolize behind the real sampler, with exact counts.
load helper

setup() {
	enter_scratch
	need_perf
}

# touches <RAW: the samples of each touch_ function.
touches() { symbolize | tally dso sym | grep touch_ | paste -sd,; }
faults() { pmu-sample -e page-faults:u -c 1 -- "$@"; }

@test "one program gives nine equal results, by three linkers in three forms" {
	for linker in bfd gold lld; do
		for form in -pie -no-pie -static; do
			workload faults -fuse-ld=$linker $form
			same "$linker $form $(faults ./faults | touches)" "$linker $form 100 faults touch_100,200 faults touch_200,300 faults touch_300"
		done
	done
}

@test "a file without a build id is known by its stamp" {
	workload faults -Wl,--build-id=none
	faults ./faults >raw
	same "$(touches <raw)" '100 faults touch_100,200 faults touch_200,300 faults touch_300'
	cp -p faults before
	sed -i s/touch_100/touch_999/ faults
	touch -r before faults
	same "$(touches <raw)" ''
}

@test "a build id of any length is matched" {
	for linker in bfd lld; do
		for id in 0x1122334455 "0x$(printf '%048d' 7)"; do
			workload faults -fuse-ld=$linker "-Wl,--build-id=$id"
			same "$(faults ./faults | touches)" '100 faults touch_100,200 faults touch_200,300 faults touch_300'
		done
	done
}

@test "a library loaded where another was, and a child that never execs, have their own names" {
	workload plugin -shared -fPIC -DNAME=touch_first -DPAGES=100 && mv plugin first.so
	workload plugin -shared -fPIC -DNAME=touch_other -DPAGES=200 && mv plugin other.so
	workload plugins
	faults ./plugins ./first.so ./other.so >raw
	same "$(grep -E '^#mmap.*(first|other).so' raw | cut -f3 | sort -u | wc -l)" 1
	same "$(touches <raw)" '200 first.so touch_first,400 other.so touch_other'
}

@test "a program that is deleted when it ends is named, from a file, from a pipe and after a stall" {
	workload faults
	expected='100 victim touch_100,200 victim touch_200,300 victim touch_300'
	run_victim() { cp faults victim && faults sh -c './victim; sleep 0.3; rm victim; sleep 0.3'; }
	run_victim >raw
	same "$(touches <raw)" "$expected"
	same "$(zstd -qc raw | zstdcat | touches)" "$expected"
	same "$(run_victim | { sleep 1 && touches; })" "$expected"
}

@test "500 compiler runs are all named under a limit of 256 descriptors" {
	echo 'int x;' >tiny.c
	ulimit -n 256
	# shellcheck disable=SC2016
	pmu-sample -e cpu-clock:u -F 500 -- sh -c 'for run in $(seq 500); do cc -E tiny.c >/dev/null; done' | symbolize >named
	(($(columns dso <named | grep -c '^cc1$') > 100))
	same "$(grep '^#unnamed' named | grep -v 'is stripped\|has no symbol at\|dso=\[vdso\]')" ''
}
