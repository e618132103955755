#!/usr/bin/env bats
# What only the sampler can know, it writes down: names that a later stage could not look up.
load helper
load sampling

# Another build, whose functions lie at the same places under other names.
build_impostor() {
	sed 's/touch_/wrong_/g; s|"touch.h"|"'"$ROOT"'/tests/workloads/touch.h"|' "$ROOT/tests/workloads/acts.c" >impostor.c
	cc -O1 -g -fno-omit-frame-pointer -pthread -D_GNU_SOURCE -o impostor impostor.c "$@"
}

need_namespaces() {
	need_root
	unshare -mpf true 2>/dev/null || skip "needs mount and pid namespaces"
}

# sample_while COMMAND...: runs the command between two parts of a sampled run of ./acts.
sample_while() {
	start pmu-sample "${EXACT[@]}" -o raw ./acts a mark=up await=go b
	await test -e up
	await eval 'grep -qs "/acts$" raw'
	"$@"
	touch go
	wait "$PID"
}

jit_tally() {
	symbolize "$@" | tally dso sym | sed -n 's/ \[jit\]//p'
}

remove_maps_of() {
	local pid
	for pid in $(columns pid <"$1" | sort -u); do rm -f "/tmp/perf-$pid.map"; done
}

@test "a public file's names are left to symbolize" {
	pmu-sample "${EXACT[@]}" ./acts a >raw
	lacks "$(cat raw)" touch_a
}

@test "a binary unlinked while it runs keeps its names, from a file or a pipe" {
	sample_while rm acts
	same "$(touches raw)" "a=100 b=200"
	same "$(zstd -c raw | zstdcat | touches)" "a=100 b=200"
}

@test "a private binary is named again after a thousand others have pushed it out" {
	workload acts -Wl,--build-id=none
	chmod 700 .
	pmu-sample "${EXACT[@]}" -o raw bash "$ROOT/tests/workloads/disposable.bash" 1100 ./acts a
	grep -qx "#forget.file=$(grep -m1 -oP 'stamp=\K[^\t]+(?=.*/acts$)' raw)" raw
	same "$(symbolize raw | tally dso sym | grep ' acts touch_')" "200 acts touch_a"
}

@test "a binary replaced by another build keeps its own names" {
	build_impostor
	sample_while mv impostor acts
	same "$(touches raw)" "a=100 b=200"
}

@test "the same holds for builds that have no build id" {
	workload acts -Wl,--build-id=none
	build_impostor -Wl,--build-id=none
	touch -r acts impostor
	sample_while mv impostor acts
	same "$(touches raw)" "a=100 b=200"
}

@test "a build that replaces the file after the run lends no names" {
	pmu-sample "${EXACT[@]}" ./acts a >raw
	build_impostor
	mv impostor acts
	lacks "$(symbolize raw)" wrong_
}

@test "a FIFO or a device in the file's place neither hangs nor misleads" {
	sample_while sh -c 'rm acts && mkfifo acts'
	same "$(touches raw)" "a=100 b=200"
	rm acts up go
	cp "$BATS_FILE_TMPDIR/acts" .
	sample_while ln -sf /dev/zero acts
	same "$(touches raw)" "a=100 b=200"
}

@test "a file truncated under the sampler costs names, not samples" {
	start pmu-sample "${EXACT[@]}" -o raw sh -c './acts a; touch up; while ! test -e go; do sleep 0.01; done'
	await test -e up
	await eval 'grep -qs "/acts$" raw'
	truncate -s 1000 acts
	touch go
	wait "$PID"
	(($(symbolize raw | columns dso | grep -cx acts) >= 100))
}

@test "a process whose binary was deleted before we attached is named" {
	start ./acts mark=up await=go b
	target=$PID
	await test -e up
	rm acts
	start pmu-sample "${EXACT[@]}" -p "$target" -o raw
	await began raw
	touch go
	wait "$PID"
	same "$(touches raw)" "b=200"
}

@test "with the sampler as root and the rest as nobody, private files and the kernel are named" {
	need_nobody
	mkdir -m 700 private
	mv acts private
	pmu-sample -e page-faults/period=1/u,cpu-clock:k private/acts b flood=50000 >raw
	as_nobody symbolize <raw >named
	same "$(grep -c $'page-faults.*\ttouch_b\t' named)" 200
	same "$(columns mode dso <named | grep ^k | sort -u)" "k [kernel.kallsyms]"
	columns mode sym <named | grep -q '^k .*fault'
}

@test "a program in a container has its own names, with another file at its path outside" {
	need_namespaces
	build_impostor
	mkdir inside
	cp impostor inside/acts
	start pmu-sample "${EXACT[@]}" -o raw unshare -mpf sh -c \
		'mount -t tmpfs none inside && cp acts inside/ && inside/acts a await=go; inside/acts b; true'
	await eval 'grep -qs "inside/acts$" raw'
	touch go
	wait "$PID"
	same "$(touches raw)" "a=100 b=200"
}

@test "a short program in a container is reached through its parent" {
	need_namespaces
	mkdir inside
	start pmu-sample "${EXACT[@]}" -o raw unshare -mpf sh -c \
		'mount -t tmpfs none inside && cp acts inside/ && inside/acts b; while ! test -e go; do sleep 0.01; done'
	await eval 'grep -qs "inside/acts$" raw'
	touch go
	wait "$PID"
	same "$(touches raw)" "b=200"
}

@test "1,000 short processes are all named behind a stalled symbolize" {
	pmu-sample "${EXACT[@]}" sh -c 'for i in $(seq 1000); do ./acts a; done; touch finished' |
		{ await test -e finished && touches; } >out
	same "$(cat out)" "a=100000"
}

@test "more private programs than descriptors are all named" {
	mkdir -m 700 private
	cc -O1 -c "$ROOT/tests/workloads/faults.c"
	for i in $(seq 60); do
		cc -o "private/p$i" faults.o "-Wl,--build-id=0x$(printf %040x "$i")"
	done
	prlimit --nofile=$((48 + 3 * $(nproc --all))) pmu-sample "${EXACT[@]}" sh -c 'for p in private/*; do $p; done' >raw
	rm -r private
	same "$(touches raw)" "100=6000 200=12000 300=18000"
}

@test "the vDSO's names are in the stream" {
	printf '#include <time.h>\nint main(void) { struct timespec t; return clock_gettime(CLOCK_MONOTONIC, &t); }\n' | cc -x c -o clock -
	pmu-sample "${EXACT[@]}" ./clock >raw
	symbolize raw | columns dso sym >rows
	grep -q '^\[vdso\] ' rows
	lacks "$(cat rows)" "[vdso] [unknown]"
}

@test "JIT code is named from a perf map as it grows, by the entry of the moment" {
	workload jit
	start pmu-sample "${EXACT[@]}" -o raw ./jit map go
	await grep -qs 'name=first$' raw
	sleep 0.1
	touch go
	wait "$PID"
	remove_maps_of raw
	same "$(jit_tally raw)" $'100 first\n200 second (a; b)'
}

@test "a jitdump names reused addresses by their timestamps" {
	workload jit
	pmu-sample "${EXACT[@]}" ./jit dump >raw
	rm jit-*.dump
	same "$(jit_tally raw)" $'100 first\n200 second (a; b)'
	same "$(jit_tally < <(cat raw))" $'100 first\n200 second (a; b)'
}

@test "a map that a JVM writes as it ends names earlier samples" {
	workload jit
	start pmu-sample "${EXACT[@]}" -o raw ./jit late go -XX:+DumpPerfMapAtExit
	await grep -qs '^#pending' raw
	touch go
	wait "$PID"
	remove_maps_of raw
	same "$(jit_tally raw)" "300 last"
}

@test "a JIT in a container is named from its own map" {
	need_namespaces
	workload jit
	# The new /tmp hides this folder's path, but not the folder that we are in.
	start pmu-sample "${EXACT[@]}" -o raw unshare -mpf sh -c 'mount -t tmpfs none /tmp && ./jit map go; true'
	await grep -qs 'name=first$' raw
	sleep 0.1
	touch go
	wait "$PID"
	same "$(jit_tally raw)" $'100 first\n200 second (a; b)'
}

@test "a map left by an earlier process with the same id is not believed" {
	workload jit
	pmu-sample "${EXACT[@]}" sh -c \
		'echo "0 ffffffffffff stale" >/tmp/perf-$$.map; touch -d "1 hour ago" /tmp/perf-$$.map; exec ./jit none' >raw
	remove_maps_of raw
	same "$(jit_tally raw)" "300 [unknown]"
}

@test "a map that another user has planted is believed only with --force" {
	need_root
	workload jit
	plant='echo "0 ffffffffffff planted" >/tmp/perf-$$.map; chown 65534 /tmp/perf-$$.map; exec ./jit none'
	pmu-sample "${EXACT[@]}" sh -c "$plant" >raw
	pmu-sample --force "${EXACT[@]}" sh -c "$plant" >forced
	remove_maps_of raw
	remove_maps_of forced
	contains "$(symbolize raw | grep '^#unnamed')" 'its map belongs to another user'
	same "$(jit_tally raw) $(jit_tally forced)" "300 [unknown] 300 planted"
}

@test "for JIT code with no map, the report names the runtime's flag" {
	workload jit
	mv jit node
	contains "$(pmu-sample "${EXACT[@]}" ./node none | symbolize | histo | fmt)" --perf-basic-prof
}

@test "a BPF program that is loaded and unloaded during the run is named" {
	need_system_wide
	workload bpfspin
	./bpfspin || skip "this user cannot run BPF programs"
	[[ $(cat /proc/sys/net/core/bpf_jit_enable) == 1 ]] || skip "BPF programs are not compiled"
	pmu-sample -e cpu-clock:k ./bpfspin | symbolize | columns dso sym >rows
	grep -Eq '^\[bpf\] bpf_prog_[0-9a-f]+_spinner$' rows
}
