#!/usr/bin/env bats
load ../helper

@test "self and children equal perf report's on the same frame-pointer recording" {
	need_perf
	cat >calls.c <<-'END'
		#include "touch.h"
		NOINLINE void leaf(long pages) { TOUCH(pages); }
		NOINLINE void recurse(int depth) { TOUCH(10); if (depth) recurse(depth - 1); else leaf(70); }
		NOINLINE void outer(void) { TOUCH(30); leaf(200); recurse(5); }
		int main(void) { outer(); recurse(2); leaf(50); return 0; }
	END
	cc -O0 -fno-omit-frame-pointer -I"$ROOT/tests/workloads" -o calls calls.c
	perf record -q -N -e page-faults:u -c 1 -g --user-callchains -o calls.data ./calls
	local ours functions='(main|outer|recurse|leaf)$'
	ours=$(pmu-import calls.data | symbolize --no-inline | histo -s sym | columns children overhead sym |
		awk '{ printf "%.2f%% %.2f%% %s\n", $1, $2, $3 }' | grep -E " $functions")
	same "$(wc -l <<<"$ours")" 4
	same "$ours" "$(perf report -i calls.data --stdio --children -g none -s sym |
		awk '{ print $1, $2, $4 }' | grep -E " $functions")"
}
