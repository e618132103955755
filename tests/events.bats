#!/usr/bin/env bats
# The event language against the running kernel, its refusals, and pmu-list.
# shellcheck disable=SC2154,SC2016 # bats sets stderr; scripts for sh are quoted
load helper

setup_file() {
	cd "$BATS_FILE_TMPDIR" && workload counted -no-pie
}

setup() {
	enter_scratch
	need_perf
	cp "$BATS_FILE_TMPDIR/counted" .
}

counts() { pmu-count --records "$@" | columns count | paste -sd' '; }
address() { nm counted | awk -v name="$1" '$3 == name { print "0x" $1 }'; }

need_mounts() {
	need_root
	unshare -m true 2>/dev/null || skip "cannot make a mount namespace"
}

need_tracepoints() {
	need_mounts
	unshare -m sh -c 'mkdir t && mount -t tracefs none t && test -d t/events/syscalls' || skip "no system call tracepoints"
}

need_uprobes() {
	need_tracepoints
	[[ -e /sys/bus/event_source/devices/uprobe ]] || skip "this kernel has no uprobes"
}

our_probes() { unshare -m sh -c 'mount -t tracefs none t && cat t/uprobe_events' | grep "pmupipe/p$1_"; }
has_no_probes() { ! our_probes "$1"; }

# fake_pmu NAME FILE=CONTENTS...: a PMU whose type is that of the software events.
fake_pmu() {
	local file
	mkdir -p "pmus/$1"/{format,events}
	for file in type=1 format/event=config:0-7 "${@:2}"; do echo "${file#*=}" >"pmus/$1/${file%%=*}"; done
}

with_fake_pmus() { unshare -m sh -c 'mount --bind pmus /sys/bus/event_source/devices && exec "$@"' sh "$@"; }

@test "breakpoints count writes and calls exactly" {
	same "$(counts -e "mem:$(address counted_variable)/8:w:u,mem:$(address counted_function):x:u" ./counted calls=100)" '100 100'
}

@test "the members of a group count together" {
	local writes
	writes=mem:$(address counted_variable)/8:w
	same "$(counts -e "{$writes,$writes}:u" ./counted calls=100 fork calls=1)" '101 101'
	run -0 pmu-count -v --group -e faults:u,minor-faults:u true
	same "$(grep -c enable_on_exec=1 <<<"$output")" 1
}

@test "tracepoints take globs and filters, and the machine's mounts stay as they were" {
	need_tracepoints
	same "$(pmu-count -x, -e 'syscalls:sys_e*_getppid' ./counted getppid=7 | cut -d, -f1,3 | paste -sd' ')" \
		'7,syscalls:sys_enter_getppid 7,syscalls:sys_exit_getppid'
	same "$(counts -e syscalls:sys_enter_write --filter 'count == 3' -- sh -c 'echo ab; echo abc; echo cd' 2>/dev/null)" 2
	same "$(pmu-count -o /dev/null -e syscalls:sys_enter_getppid grep -c tracefs /proc/mounts)" "$(grep -c tracefs /proc/mounts)"
	run -1 pmu-count -e syscalls:sys_enter_write --filter 'nosuch == 3' true
	contains "$output" 'the kernel rejects the filter "nosuch == 3"'
	run -2 pmu-count -e faults --filter 'count == 3' true
}

@test "uprobes count exactly, and the command can still fork and start threads" {
	need_uprobes
	mkdir 'a folder' && mv counted 'a folder'
	same "$(counts -e 'uprobe:a folder/counted:counted_function,uretprobe:a folder/counted:counted_function' \
		'a folder/counted' calls=100 fork calls=20 thread calls=3)" '123 123'
}

@test "the sampler takes the same events" {
	need_uprobes
	same "$(pmu-sample -c 1 -e uprobe:counted:counted_function/name=calls/ ./counted calls=100 fork calls=20 | tally event)" '120 calls'
}

@test "a probe leaves nothing behind, even after SIGKILL" {
	need_uprobes
	start pmu-count -e uprobe:counted:main ./counted wait=go
	await test -e go.ready
	our_probes "$PID"
	touch go
	wait "$PID"
	has_no_probes "$PID"
	start pmu-count -e uprobe:counted:main ./counted wait=never
	await test -e never.ready
	kill -KILL "$PID"
	await has_no_probes "$PID"
}

@test "a uprobe that would count the wrong thing is refused" {
	need_uprobes
	run -2 pmu-count -e uprobe:counted:nosuch true
	contains "$output" 'the file has no function nosuch'
	echo 'static void twin(void) {} static void *pick(void) { return twin; } void chosen(void) __attribute__((ifunc("pick")));' >a.c
	echo 'static void twin(void) {} int main(void) { twin(); }' >b.c
	cc -o twins a.c b.c
	run -2 pmu-count -e uprobe:twins:twin true
	contains "$output" '2 functions have that name'
	run -2 pmu-count -e uprobe:twins:chosen true
	contains "$output" 'only picks one of several implementations'
}

@test "vendor names are encoded by libpfm4" {
	[[ $(uname -m) == x86_64 ]] || skip "uses Intel's tables"
	run -0 env LIBPFM_FORCE_PMU=skl pmu-count -v -e MEM_LOAD_RETIRED.L3_MISS:u --pfm-events INST_RETIRED:ANY_P:c=1 true
	[[ $output =~ L3_MISS:u\ on\ [^$'\n']*type=4\ config=0x20d1\ [^$'\n']*exclude_kernel=1 ]]
	contains "$output" 'type=4 config=0x10000c0 '
	contains "$(LIBPFM_FORCE_PMU=skl pmu-list vendor l3_miss | columns name)" skl::MEM_LOAD_RETIRED:L3_MISS
}

@test "an event on two core types is one row, or one for each on request" {
	need_mounts
	need_system_wide
	taskset -c 0 true && taskset -c 1 true || skip "needs CPUs 0 and 1"
	fake_pmu cpu_core cpus=0 events/ticks=event=0
	fake_pmu cpu_atom cpus=1 events/ticks=event=0
	same "$(with_fake_pmus pmu-count -C 0,1 --records -e ticks true | columns event cpus status)" 'ticks 2 ok'
	same "$(with_fake_pmus pmu-count -C 0,1 -A --no-merge --records -e ticks true | columns scope event)" \
		$'CPU1 cpu_atom/ticks/\nCPU0 cpu_core/ticks/'
}

@test "uncore boxes are summed, scaled to their unit, and read on their own CPU only" {
	need_mounts
	need_system_wide
	local box
	for box in 0 1; do
		fake_pmu uncore_imc_$box cpumask=0 events/reads=event=2 events/reads.scale=0.5 events/reads.unit=MiB
	done
	with_fake_pmus pmu-count -a -A --records -e imc/reads/ taskset -c 0 ./counted faults=500 >counts
	same "$(columns scope cpus event unit <counts)" 'CPU0 1 imc/reads/ MiB'
	columns count raw <counts | awk '{ exit !($1 * 2 == $2 && $2 >= 1000) }'
	run -0 with_fake_pmus pmu-count -x, --split -e imc/reads/ true
	contains "$output" 'counted for the whole machine'
	contains "$output" ',MiB,uncore_imc_1/reads/,'
}

@test "a misspelt event gets the nearest names" {
	run -2 pmu-count -e page-fualts true
	same "$output" 'pmu-count: unknown event "page-fualts"; did you mean page-faults?'
	run -2 pmu-count -e absent_pmu/event=0x3c/ true
	contains "$output" 'this machine has no PMU or event "absent_pmu"'
	run -2 pmu-count -e page-fualts/name=x/ true
	contains "$output" 'did you mean page-faults?'
	need_tracepoints
	run -2 pmu-count -e sys_enter_getppid true
	contains "$output" 'did you mean syscalls:sys_enter_getppid?'
}

@test "what happens only in the kernel is never a false 0" {
	run -0 pmu-count -x, -e context-switches:u sleep 0.01
	contains "$output" '<not counted>,,context-switches:u'
	contains "$output" 'it happens only in the kernel'
	need_nobody
	run -0 --separate-stderr as_nobody pmu-count --records -e task-clock,context-switches,page-faults sleep 0.01
	same "$(columns event status <<<"$output" | paste -sd,)" 'task-clock ok,context-switches not-counted,page-faults:u ok'
	contains "$stderr" 'page-faults:u: user mode only; context-switches: not counted'
	contains "$stderr" 'sudo sysctl kernel.perf_event_paranoid=1'
}

@test "a user counts their own command exactly, and gets the cure for anything more" {
	need_nobody
	same "$(as_nobody pmu-count -x, -e "mem:$(address counted_variable)/8:w" ./counted calls=100 2>/dev/null | cut -d, -f1)" 100
	run -1 as_nobody pmu-count -a true
	contains "$output" "Run \"sudo $SCRATCH/.bin/pmu-count ...\""
	contains "$output" 'kernel.perf_event_paranoid=0'
	contains "$output" 'setcap cap_perfmon+ep'
	run -1 as_nobody pmu-count -p $$ true
	contains "$output" "task $$ belongs to another user"
}

@test "root without capabilities is not told to use sudo, and CAP_PERFMON is enough for a user" {
	need_nobody
	run -1 setpriv --bounding-set=-all pmu-count -a true
	contains "$output" 'root lacks the capability here'
	as_nobody true
	run -0 setpriv --reuid=65534 --regid=65534 --clear-groups --inh-caps=+perfmon --ambient-caps=+perfmon \
		.bin/pmu-count -a --records -e context-switches true
	same "$(columns event status <<<"$output")" 'context-switches ok'
}

@test "a machine with no PMU is named as the cause" {
	! compgen -G '/sys/bus/event_source/devices/*/cpus' && [[ ! -e /sys/bus/event_source/devices/cpu ]] || skip "this machine has a PMU"
	run -0 pmu-count -x, -e cycles:u true
	contains "$output" '<not supported>,,cycles:u'
	contains "$output" 'this machine has no hardware PMU'
}

@test "the soft descriptor limit is raised, but not for the command; the hard one is named" {
	local many
	many=$(yes faults:u | head -n 100 | paste -sd,)
	same "$(ulimit -Sn 40 && pmu-count -r 2 -o /dev/null -e "$many" sh -c 'ulimit -Sn')" $'40\n40'
	run -1 sh -c "ulimit -n 40 && pmu-count -e $many true"
	contains "$output" 'the limit of 40 open files is used up'
}

@test "under seccomp a command still gets rusage, marked, with the cure" {
	workload sandbox
	run -0 --separate-stderr ./sandbox pmu-count --records ./counted faults=1000
	same "$(columns event status <<<"$output" | head -n 5 | paste -sd,)" \
		'task-clock:rusage ok,context-switches:rusage ok,cpu-migrations not-counted,page-faults:rusage ok,cycles not-counted'
	(($(columns count <<<"$output" | sed -n 4p) >= 1000))
	contains "$stderr" 'a seccomp filter refuses perf_event_open'
	contains "$stderr" '--cap-add PERFMON'
	run -1 ./sandbox pmu-count -a true
	contains "$output" 'a seccomp filter'
}

@test "pmu-list is a table, filtered by kind and glob" {
	same "$(pmu-list --kind software,tool '*-clock' duration | columns name kind unit usable | paste -sd,)" \
		'cpu-clock software ns yes,task-clock software ns yes,duration_time tool ns yes'
	same "$(pmu-list sw 'c[s]' | columns name)" context-switches
	contains "$(pmu-list cache | pmu-fmt)" L1-dcache-load-misses
	same "$(pmu-list --usable hw cache sw | columns usable | uniq)" yes
	run -2 pmu-list --kind nosuch
}

@test "pmu-list gives the fields of a tracepoint" {
	need_tracepoints
	contains "$(pmu-list --details sched:sched_switch | columns description)" 'prev_comm prev_pid'
}

@test "pmu-list says what this user can open" {
	need_nobody
	same "$(as_nobody pmu-list sw page-faults context | columns name usable reason)" \
		$'page-faults yes user mode only\ncontext-switches no needs privilege'
}
