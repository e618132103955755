# shellcheck shell=bash
# Raw streams written by hand, about real files, so that symbolize is tested without a sampler.
# Addresses come from binutils, not from the code under test.

BASE=0x7f0000000000

# line WORD...: joined by TABs.
line() {
	local IFS=$'\t'
	printf '%s\n' "$*"
}

# header [EXTRA COLUMN...]
# shellcheck disable=SC2120
header() {
	line '#pmupipe' 1 samples
	line '#fields' time cpu pid tid comm event period mode ip "$@"
	line '#types' time int int int text text int text hex "${@/*/text}"
}

build_id() { readelf -n "$1" | awk '/Build ID/ { print $3 }'; }

# map PID FILE [BASE [PATH]]: the whole file, from its first byte.
map() {
	line '#mmap' "pid=$1" "start=${3:-$BASE}" size=0x10000000 offset=0x0 "build_id=$(build_id "$2")" "path=${4:-$PWD/$2}"
}

# vaddr FILE SYMBOL: one line for each symbol of that name.
vaddr() { nm -n "$1" | awk -v name="$2" '$3 == name { print "0x" $1 }'; }

# offset FILE VADDR
offset() {
	local type offset address size
	while read -r type offset address _ size _; do
		if [[ $type == LOAD ]] && (($2 >= address && $2 < address + size)); then
			printf '0x%x\n' $(($2 - address + offset))
		fi
	done < <(readelf -lW "$1")
}

# at FILE SYMBOL [PLUS [BASE]]: its address where map has put the file.
at() {
	printf '0x%x\n' $((${4:-$BASE} + $(offset "$1" "$(vaddr "$1" "$2")") + ${3:-0}))
}

# sample PID IP [MODE [EXTRA FIELD...]], at the time in NOW.
sample() {
	line "${NOW:-1.000000000}" 0 "$1" "$1" test cpu-clock 1 "${3:-u}" "$2" "${@:4}"
}

# library FILE FUNCTION...: each is exported, and of its own size.
library() {
	local name count=0
	for name in "${@:2}"; do
		echo "int $name(int x) { return x * x + $((count += 1000)); }"
	done | cc -x c -O1 -shared -fPIC -Wl,--build-id -o "$1" -
}

# profile FILE SYMBOL...: a whole stream with a sample in each. FILE.full, if any, has the symbols.
profile() {
	local name symbols=$1
	[[ -e $1.full ]] && symbols=$1.full
	header
	map 1 "$1"
	for name in "${@:2}"; do sample 1 "$(at "$symbols" "$name" 1)"; done
	echo '#end'
}

# stripped: ./lib.so, in which only "idle" has a name; and lib.so.full and lib.debug.
stripped() {
	cc -x c -O1 -g -fno-toplevel-reorder -fno-inline -shared -fPIC -Wl,--build-id "$@" -o lib.so.full - <<-'C'
		int idle(int x) { return x + 1; }
		__attribute__((used)) static int hot(int x) { return x * x * x + 7; }
		__attribute__((used)) static int warm(int x) { return x * x + 9; }
	C
	objcopy --only-keep-debug lib.so.full lib.debug
	strip -o lib.so lib.so.full
}

# by_build_id FILE: its place in a debug folder, less the suffix.
by_build_id() {
	local id
	id=$(build_id "$1")
	echo ".build-id/${id:0:2}/${id:2}"
}

# syms [OPTION...] <STREAM: the sym column on one line.
syms() { symbolize "$@" | columns sym | paste -sd' '; }

# unnamed <STREAM: the #unnamed lines, with spaces for TABs.
unnamed() { grep '^#unnamed' | tr '\t' ' '; }
