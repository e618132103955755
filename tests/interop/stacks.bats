#!/usr/bin/env bats
# shellcheck disable=SC2016 # frames hold backquotes
# Stacks through other languages' code, and figures that must equal perf's.
load ../helper

setup() {
	need_perf
	enter_scratch
}

# whole_percent <RAW: the share of stacks that reach their thread's entry.
whole_percent() {
	columns stack | awk '{ whole += !/^\[truncated\]/ } END { print int(100 * whole / NR) }'
}

# with_frames REGEX <NAMED: how many stacks match it, as their names joined by spaces.
with_frames() {
	columns stack | sed -E 's/[^;`]*`([^;`]*)[^;]*/\1/g; s/;/ /g' | grep -cE "$1"
}

@test "self and children equal perf's on one frame-pointer recording" {
	workload stacks
	perf record -q -N -e page-faults:u -c 1 -g --user-callchains -o perf.data -- \
		sh -c './stacks wide; ./stacks realigned; ./stacks deep; ./stacks threaded; ./stacks outer'
	perf report -i perf.data --stdio --children --no-inline -g none -s dso,sym -t, |
		awk -F' *, *' '$3 == "stacks" && $4 !~ /0x/ { print substr($4, 5), $2 + 0, $1 + 0 }' |
		sort >theirs
	pmu-import perf.data | symbolize --no-inline | histo -s dso,sym |
		columns dso sym overhead children |
		awk '$1 == "stacks" { print $2, sprintf("%.2f", $3) + 0, sprintf("%.2f", $4) + 0 }' |
		sort >ours
	contains "$(cat theirs)" "recurse 0 "
	same "$(cat ours)" "$(cat theirs)"
}

@test "a perf recording with stack copies is unwound as a live one is" {
	workload stacks -O2 -fomit-frame-pointer
	perf record -q -N -e page-faults:u -c 1 --call-graph dwarf,32768 --user-callchains -m 8M \
		-o perf.data ./stacks wide
	same "$(pmu-import perf.data | symbolize --no-inline | with_frames '^_start .* main wide leaf$')" 100
}

@test "a compiler's stacks reach the entry" {
	echo '#include <regex>
		bool match(const char *text) { return std::regex_match(text, std::regex("a+")); }' >match.cc
	(($(pmu-sample -g -e cpu-clock:u -F 1000 g++ -O1 -c match.cc | whole_percent) >= 98))
}

@test "rustc's debug info gives the lines that a C compiler's does" {
	cat >touch.rs <<-'EOF'
		#[inline(always)]
		fn store(pages: &mut [u8], at: usize) {
		    pages[at] = 1;
		}
		#[inline(never)]
		fn work(pages: &mut [u8]) {
		    for page in 1..=100 {
		        store(pages, page << 21);
		    }
		}
		fn main() {
		    let mut pages = vec![0u8; 102 << 21];
		    work(&mut pages);
		    unsafe { std::ptr::read_volatile(&pages[1 << 21]) };
		}
	EOF
	rustc -O -g touch.rs
	pmu-sample -g -e page-faults:u -c 1 ./touch | symbolize --srcline >named
	same "$(with_frames '^_start .* touch::main touch::work touch::store$' <named)" 100
	same "$(columns sym srcline <named | grep -c '^touch::work .*touch.rs:3$')" 100
}

@test "JavaScript frames lie between node's own" {
	cat >nest.js <<-'EOF'
		function inner(n) { let sum = 0; for (let i = 0; i < n; i++) sum += i % 7; return sum; }
		function outer() { return inner(1e6) + 1; }
		for (let i = 0; i < 200; i++) outer();
	EOF
	pmu-sample -g -e cpu-clock:u -F 1000 sh -c 'echo $$ >pid; exec "$@"' - \
		node --perf-basic-prof --no-turbo-inlining --interpreted-frames-native-stack nest.js >raw
	symbolize raw >named
	rm -f "/tmp/perf-$(cat pid).map"
	(($(with_frames '^_start .*node::Start.*outer.*inner' <named) > 20))
}

@test "Go's stacks are whole at the goroutine's entry" {
	cat >touch.go <<-'EOF'
		package main

		import "syscall"

		//go:noinline
		func work(pages []byte) {
			for page := 0; page < 100; page++ {
				pages[page<<21] = 1
			}
		}

		func main() {
			pages, _ := syscall.Mmap(-1, 0, 100<<21, syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
			work(pages)
		}
	EOF
	GOCACHE=$PWD/cache go build touch.go
	same "$(pmu-sample -g -e page-faults:u -c 1 ./touch | symbolize |
		with_frames '^runtime.goexit[^ ]* runtime.main main.main main.work$')" 100
}

@test "Go's changes of stack are followed or marked, never taken for an entry" {
	cat >churn.go <<-'EOF'
		package main

		import ("fmt"; "time")

		func main() {
			kept := map[int]string{}
			for i := 0; i < 1000000; i++ {
				kept[i%50000] = fmt.Sprint(time.Now().Unix(), i)
			}
		}
	EOF
	GOCACHE=$PWD/cache go build churn.go
	pmu-sample -g -e cpu-clock:u ./churn | symbolize --no-inline >named
	(($(with_frames '^runtime.goexit[^ ]* runtime.main main.main time.Now time.now .' <named) > 0))
	same "$(with_frames '^runtime.systemstack|newproc.* runtime.systemstack.* runtime.gc' <named)" 0
}
