# shellcheck shell=bash
# What every bats file shares. Each test starts in an empty folder of its own, with bin/ on PATH.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BIN=${PMUPIPE_BIN:-$ROOT/bin}
PATH=$BIN:$PATH
export LC_ALL=C.UTF-8
# tmux and script run their commands in it, and a build account's own may be nologin.
export SHELL=$BASH
# They name descriptors that bats has put to other uses, and rustc would trust them.
unset MAKEFLAGS MFLAGS

# A file with a setup or teardown of its own calls these two from it.
enter_scratch() {
	# Not under BATS_TEST_TMPDIR, which other users cannot enter.
	SCRATCH=$(mktemp -d /tmp/pmupipe-test.XXXXXX)
	chmod 1777 "$SCRATCH"
	cd "$SCRATCH" || return
}

leave_scratch() {
	local pid
	for pid in "${STARTED[@]}"; do
		kill -KILL "$pid" 2>/dev/null || true
		wait "$pid" 2>/dev/null || true
	done
	cd / && rm -rf "$SCRATCH"
}

setup() { enter_scratch; }
teardown() { leave_scratch; }

# start COMMAND...: runs it in the background until the test ends, and sets PID.
start() {
	"$@" 3>&- &
	PID=$!
	STARTED+=("$PID")
}

# await COMMAND...: until it succeeds, for 30 s at most.
await() {
	local tries
	for ((tries = 0; tries < 1500; tries++)); do
		"$@" && return
		sleep 0.02
	done
	echo "gave up waiting for: $*" >&2
	return 1
}

# workload NAME [CC FLAG...]: builds tests/workloads/NAME.c as ./NAME.
workload() {
	cc -O1 -g -fno-omit-frame-pointer -pthread -D_GNU_SOURCE -o "$1" "$ROOT/tests/workloads/$1.c" "${@:2}"
}

# same ACTUAL EXPECTED
same() {
	[[ $1 == "$2" ]] && return
	printf 'expected:\n%s\nactual:\n%s\n' "$2" "$1" >&2
	return 1
}

# contains TEXT PART
contains() {
	[[ $1 == *"$2"* ]] && return
	printf 'expected to find: %s\nin:\n%s\n' "$2" "$1" >&2
	return 1
}

# lacks TEXT PART
lacks() {
	[[ $1 != *"$2"* ]] && return
	printf 'expected not to find: %s\nin:\n%s\n' "$2" "$1" >&2
	return 1
}

# columns NAME... <STREAM: those columns of each record, separated by spaces.
columns() {
	awk -F'\t' -v names="$*" '
		BEGIN { count = split(names, name, " ") }
		$1 == "#fields" { for (i = 2; i <= NF; i++) at[$i] = i - 1 }
		/^#/ { next }
		{ for (i = 1; i <= count; i++) printf "%s%s", $at[name[i]], i < count ? " " : "\n" }'
}

# tally NAME... <STREAM: "COUNT VALUE..." for each distinct combination, sorted by value.
tally() {
	columns "$@" | sort | uniq -c | sed 's/^ *//'
}

paranoid_level() { cat /proc/sys/kernel/perf_event_paranoid; }

need_root() {
	((EUID == 0)) || skip "needs root"
}

# Skips unless this user may watch their own programs.
need_perf() {
	[[ -e /proc/sys/kernel/perf_event_paranoid ]] || skip "this kernel has no perf events"
	((EUID == 0 || $(paranoid_level) <= 2)) || skip "perf_event_paranoid is above 2 for this user"
	if grep -q '^Seccomp:.2' /proc/self/status && ! pmu-sample -e page-faults:u true &>/dev/null; then
		skip "a seccomp filter refuses perf_event_open"
	fi
}

# Skips unless this user may watch the whole system, the kernel included.
need_system_wide() {
	need_perf
	((EUID == 0 || $(paranoid_level) <= 0)) || skip "system-wide events need root"
}

# Skips unless as_nobody can watch its own programs, in user mode only.
need_nobody() {
	need_root
	need_perf
	(($(paranoid_level) == 2)) || skip "needs perf_event_paranoid=2"
}

# as_nobody COMMAND...: with copies of the tools, since the checkout may be closed to that user.
as_nobody() {
	[[ -d $SCRATCH/.bin ]] || { cp -a "$BIN" "$SCRATCH/.bin" && chmod -R a+rX "$SCRATCH/.bin"; }
	setpriv --reuid=65534 --regid=65534 --clear-groups env "PATH=$SCRATCH/.bin:/usr/bin:/bin" "$@"
}
