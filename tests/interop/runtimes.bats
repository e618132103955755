#!/usr/bin/env bats
# Real interpreters and JITs, and perf as a second opinion.
load ../helper

setup() {
	need_perf
	enter_scratch
}

teardown() {
	local pid
	for pid in $(cat ./*.raw 2>/dev/null | columns pid | sort -u); do rm -f "/tmp/perf-$pid.map"; done
	leave_scratch
}

# share PATTERN <NAMED: the percentage of the samples whose "dso sym" matches.
share() {
	columns dso sym | awk -v pattern="$1" '$0 ~ pattern { hits++ } END { printf "%d\n", 100 * hits / NR }'
}

# agrees_with_perf COMMAND...: both profile one run of it. Each of perf's ten hottest functions must
# have the same share with us, within five standard deviations of the sampling error.
agrees_with_perf() {
	HOME=$SCRATCH perf record -q -N -e cpu-clock:u -F 3989 -o perf.data -- \
		pmu-sample -e cpu-clock:u -F 4001 -o ours.raw -- "$@"
	pid=$(columns pid <ours.raw | sort | uniq -c | sort -rn | awk '{ print $2; exit }')
	perf script -i perf.data --pid "$pid" --no-demangle -F ip,sym,dso | awk '$3 !~ /\.map\)$|libc/ { print $2 }' >theirs
	symbolize --no-demangle ours.raw | columns dso sym | awk '$1 !~ /^\[jit|libc/ { sub(/@.*/, "", $2); print $2 }' >ours
	sort theirs | uniq -c | sort -rn | awk '$2 != "[unknown]"' | sed -n 1,10p >hottest
	same "$(wc -l <hottest)" 10
	while read -r count sym; do
		awk -v a="$count" -v all="$(wc -l <theirs)" -v sym="$sym" '
			$0 == sym { b++ }
			END { b *= all / NR; print sym, a, b; exit (a - b) ^ 2 > 25 * (a + b) }' ours
	done <hottest
}

@test "shares in python agree with perf's" {
	agrees_with_perf "$(python3 -c 'import sys; print(sys.executable)')" "$ROOT/tests/workloads/mixed.py" 3
}

@test "shares in node agree with perf's" {
	agrees_with_perf node "$ROOT/tests/workloads/mixed.js" 3
}

@test "node's JIT code is named from its map and from its jitdump" {
	script='function hot(n) { let s = 0; for (let i = 0; i < n; i++) s = (s * 31 + i) | 0; return s }
		for (let i = 0; i < 500; i++) hot(1e6)'
	for flag in --perf-basic-prof --perf-prof; do
		pmu-sample -e cpu-clock:u node "$flag" --no-logfile-per-isolate -e "$script" | tee "run$flag.raw" | symbolize >named
		(($(share '^.jit. .*hot' <named) >= 60))
		same "$(share '^.jit. .unknown' <named)" 0
	done
	contains "$(pmu-sample -e cpu-clock:u node -e "$script" | symbolize | histo | fmt)" --perf-basic-prof
}

@test "a JVM's code is named from the map that it writes as it ends" {
	cat >Hot.java <<-'END'
		public class Hot {
			static int mix(int n) { int s = 0; for (int i = 0; i < n; i++) s = s * 31 + (i ^ s >> 3); return s; }
			public static void main(String[] words) { int s = 0; for (int i = 0; i < 700; i++) s += mix(1000000); System.exit(s == 1 ? 1 : 0); }
		}
	END
	javac Hot.java
	pmu-sample -e cpu-clock:u java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit Hot | tee java.raw | symbolize >named
	(($(share '^.jit. .*Hot.m' <named) >= 60))
	contains "$(pmu-sample -e cpu-clock:u java Hot | symbolize | histo | fmt)" DumpPerfMapAtExit
}
