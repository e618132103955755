# shellcheck shell=bash
# The recordings. perf makes each NAME.data, and NAME.raw is its import: both sides get the same samples.

NODE=(node --perf-basic-prof --no-logfile-per-isolate)

# Mounted in a namespace of its own, so that the machine stays as it is.
with_tracefs() {
	# shellcheck disable=SC2016 # for the inner shell
	unshare -m sh -c 'mount -t tracefs none /sys/kernel/tracing 2>/dev/null; exec "$@"' sh "$@"
}

compile_project() {
	printf '%s\n' "$ROOT"/lib/*/*.c "$ROOT"/src/*/*.c | sed -n 1,200p |
		xargs -P "$(nproc)" -n 1 cc -O2 -w -c -o /dev/null -std=gnu17 -D_GNU_SOURCE -DPMUPIPE_VERSION='""' \
			-I"$ROOT/lib" -I"$ROOT/src" -I"$ROOT/build/gen" -Wa,-I"$ROOT"
}

record() {
	local perf=("${PERFS[0]}" record -q -o "$1.data")
	case $1 in
	flat | flat2) "${perf[@]}" -F 25000 "$PYTHON" "$WORKLOADS/mixed.py" 20 ;;
	small) "${perf[@]}" -F 4000 "$PYTHON" "$WORKLOADS/mixed.py" 3 ;;
	dwarf) "${perf[@]}" -F 4000 --call-graph dwarf "$PYTHON" "$WORKLOADS/mixed.py" 8 ;;
	stacks) "${perf[@]}" -F 25000 -g "${NODE[@]}" "$WORKLOADS/mixed.js" 20 ;;
	build) ROOT=$ROOT "${perf[@]}" -F 10000 bash -c "$(declare -f compile_project); compile_project" ;;
	rustc) "${perf[@]}" -F 4000 rustc -O -o /dev/null --emit=obj "$WORKLOADS/words.rs" ;;
	sched) with_tracefs "${PERFS[0]}" sched record -q -m 64M -o sched.data "${PERFS[0]}" bench sched pipe -l 100000 ;;
	esac
}

# input NAME...
input() {
	local name
	for name; do
		if [[ ! -s $name.data ]]; then
			echo "recording $name" >&2
			record "$name" >/dev/null
		fi
		[[ $name.raw -nt $name.data && $name.raw -nt $ROOT/bin/pmu-import ]] || pmu-import "$name.data" >"$name.raw"
	done
}

# named NAME: NAME.named is the symbolized stream.
named() {
	input "$1"
	symbolize "$1.raw" >"$1.named"
}

samples_in() {
	grep -vc '^#' "$1.raw" | awk '{ printf "%.0fk", $1 / 1000 }'
}
