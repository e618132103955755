# shellcheck shell=bash
# The recordings, in the size that TENTHS gives. perf makes each NAME.data, and NAME.raw is its
# import: both sides get the same samples.

# Mounted in a namespace of its own, so that the machine stays as it is.
with_tracefs() {
	# shellcheck disable=SC2016 # for the inner shell
	unshare -m sh -c 'mount -t tracefs none /sys/kernel/tracing 2>/dev/null; exec "$@"' sh "$@"
}

# tenths N: that many tenths of N.
tenths() {
	awk -v n="$1" -v tenths="$TENTHS" 'BEGIN { printf "%.10g", n * tenths / 10 }'
}

# sampled NAME RATE [FLAG...] -- COMMAND...
sampled() {
	"${PERFS[0]}" record -q -o "$1.data" -F "${@:2}"
}

# synthesize SAMPLES BRANCHES
synthesize() {
	"$SCRATCH/synthesize" "$SCRATCH/program" "$(readelf -n "$SCRATCH/program" | sed -n 's/.*Build ID: //p')" "$@"
}

record() {
	local each=(xargs -I {})
	case $1 in
	flat | flat2) sampled "$1" 25000 -- "$PYTHON" "$WORKLOADS/mixed.py" "$(tenths 20)" ;;
	large) sampled "$1" 50000 -- "$PYTHON" "$WORKLOADS/mixed.py" "$(tenths 40)" ;;
	small) sampled "$1" 4000 -- "$PYTHON" "$WORKLOADS/mixed.py" "$(tenths 3)" ;;
	dwarf) sampled "$1" 4000 --call-graph dwarf -- "$PYTHON" "$WORKLOADS/mixed.py" "$(tenths 8)" ;;
	stacks) sampled "$1" 25000 -g -- node --perf-basic-prof --no-logfile-per-isolate "$WORKLOADS/mixed.js" "$(tenths 20)" ;;
	jvm)
		sampled "$1" 4000 -g -- java -XX:+PreserveFramePointer -XX:+UnlockDiagnosticVMOptions \
			-XX:+DumpPerfMapAtExit "$WORKLOADS/Compile.java" "$(tenths 20)"
		;;
	sqlite) sampled "$1" 10000 -- sqlite3 :memory: ".parameter set :rows $(tenths 900000)" ".read $WORKLOADS/join.sql" ;;
	build)
		printf '%s\n' "$ROOT"/lib/*/*.c "$ROOT"/src/*/*.c | sed -n "1,$(tenths 200)p" |
			sampled "$1" 10000 -- "${each[@]}" -P "$(nproc)" cc -O2 -w -c -o /dev/null -D_GNU_SOURCE \
				-DPMUPIPE_VERSION='""' -I"$ROOT/lib" -I"$ROOT/src" -I"$ROOT/build/gen" -Wa,-I"$ROOT" {}
		;;
	rustc) seq "$TENTHS" | sampled "$1" 4000 -- "${each[@]}" rustc -O -o words.o --emit=obj "$WORKLOADS/words.rs" ;;
	cxx) seq "$TENTHS" | sampled "$1" 2000 --call-graph dwarf -- "${each[@]}" g++ -O2 -c -o /dev/null "$WORKLOADS/words.cc" ;;
	sched) with_tracefs "${PERFS[0]}" sched record -q -m 64M -o sched.data "${PERFS[0]}" bench sched pipe -l "$(tenths 100000)" ;;
	wide) synthesize "$(tenths 2500000)" 0 >wide.data ;;
	branches) synthesize "$(tenths 100000)" 16 >branches.data ;;
	esac
}

make_keys() {
	mawk -v keys="$(tenths 1000000)" 'BEGIN {
		print "#pmupipe\t1\ttable\n#fields\tkey\tbytes\n#types\ttext\tint"
		for (i = 0; i < keys * 10; i++) printf "/item/%d\t%d\n", rand() * keys, rand() * 1000 + 1
		print "#end" }' >keys.table
	fmt -x, keys.table >keys.csv
}

# input NAME...: NAME.named makes the symbolized stream too.
input() {
	local name
	for name in "${@%.named}"; do
		if [[ $name == keys ]]; then
			[[ -s keys.csv ]] || make_keys
			continue
		fi
		if [[ ! -s $name.data ]]; then
			record "$name" >/dev/null
			sync
		fi
		[[ $name.raw -nt $name.data && $name.raw -nt $ROOT/bin/pmu-import ]] || pmu-import "$name.data" >"$name.raw"
	done
	for name; do
		[[ $name != *.named ]] || symbolize "${name%.named}.raw" >"$name"
	done
}

samples_in() {
	grep -vc '^#' "${1%.named}.raw" | awk '{ printf "%.0fk", $1 / 1000 }'
}
