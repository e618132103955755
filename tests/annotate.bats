#!/usr/bin/env bats
# shellcheck disable=SC2154 # run sets stderr
load helper

setup() {
	need_perf
	enter_scratch
}

# record PROGRAM [ARG...]: into ./named.
record() { pmu-sample -e page-faults:u -c 1 "$@" | symbolize --srcline >named; }

hot() { awk '$1 > 0'; }

# function_key KEY <TABLE: its value in each #function line.
function_key() { sed -n "s/^#function.*\t$1=\([^\t]*\).*/\1/p"; }

line_of() { grep -n "$1" "$ROOT/tests/workloads/$2" | cut -d: -f1; }

need_x86() { [[ $(uname -m) == x86_64 ]] || skip "uses x86-64 instructions"; }

@test "the hottest function's samples are on the instruction and the line that caused them" {
	workload inlined -O2
	record ./inlined
	pmu-annotate named >table
	same "$(columns samples period share sym srcline inlined source <table | hot)" \
		"100 100 100.000000 work inlined.h:$(line_of faulting inlined.h) store \\t*byte = 1; /* the faulting line */"
	same "$(columns samples symoff <table | hot)" "$(grep -P '^#|\twork\t' named | tally symoff)"
	contains "$(pmu-fmt table)" "the faulting line"
}

@test "--lines puts inlined cost at the call" {
	workload inlined -O2
	record ./inlined
	same "$(pmu-annotate --lines named | columns samples srcline | hot)" \
		"100 inlined.c:$(line_of 'store_each(' inlined.c)"
	strip -g inlined
	run -1 --separate-stderr pmu-annotate --lines named
	contains "$stderr" "--lines needs debug info"
}

@test "instruction, line and function totals agree with histo's, over many processes" {
	workload faults
	record sh -c './faults; ./faults 2 & ./faults 3; wait'
	pmu-annotate --percent-limit 0 -d faults,libc.so.6 named >table
	histo -s dso,sym --dsos faults,libc.so.6 named | columns dso sym samples period | grep -v unknown | sort >expected
	same "$(histo -s dso,sym table | columns dso sym period | sort)" "$(cut -d' ' -f1,2,4 expected)"
	same "$(paste -d' ' <(function_key dso <table) <(function_key sym <table) <(function_key samples <table) | sort)" \
		"$(cut -d' ' -f1-3 expected)"
	same "$(pmu-annotate touch_200 named | columns samples srcline | hot)" \
		"$(histo -s srcline --symbols touch_200 named | columns samples srcline)"
	same "$(pmu-annotate touch_200 named | function_key overhead)" \
		"$(histo -s sym named | columns sym overhead | sed -n 's/^touch_200 //p')"
}

@test "functions are chosen by name, file and share" {
	workload faults
	record ./faults
	same "$(pmu-annotate <named | function_key sym)" touch_300
	same "$(pmu-annotate -s touch_100 -i named | function_key samples)" 100
	same "$(pmu-annotate --percent-limit 25 named | function_key sym)" $'touch_300\ntouch_200'
	same "$(pmu-annotate --dsos libc.so.6 named | function_key dso)" libc.so.6
	cp faults touch_100
	same "$(cat named named | pmu-annotate touch_100 | function_key samples)" 200
	run -1 --separate-stderr pmu-annotate -d libc.so.6 touch_100 named
	contains "$stderr" 'no function "touch_100" in libc.so.6 has samples'
	contains "$output" '#error'
}

@test "each event has its own block, and shares follow periods" {
	workload faults
	record -e minor-faults/period=10/u ./faults
	same "$(pmu-annotate named | columns samples period share event | hot)" \
		$'300 300 100.000000 page-faults:u\n30 300 100.000000 minor-faults/period=10/u'
}

@test "all three disassemblers agree on boundaries and targets" {
	local which
	workload opcodes
	record ./opcodes
	for which in llvm capstone objdump; do
		pmu-annotate --disassemblers $which --asm-raw --percent-limit 0 -d opcodes named >table
		same "$(function_key disassembler <table | sort -u)" $which
		columns address samples bytes target <table >$which
	done
	cmp llvm capstone
	cmp llvm objdump
	grep -q ' getpid@plt$' llvm
	grep -q ' tricky+0x[0-9a-f]*$' llvm
}

@test "a disassembler that cannot decode the function yields to the next" {
	need_x86
	workload opcodes -DWIDE
	record ./opcodes
	PMUPIPE_DISASSEMBLERS=capstone,objdump run -0 --separate-stderr pmu-annotate -v named
	contains "$output" kmovd
	[[ $stderr == *"by capstone" ]] && skip "this capstone knows AVX-512"
	[[ $stderr == *"capstone: it cannot decode the instruction at 0x"*"; disassembled by objdump" ]]
}

@test "one that is absent yields too, and with none left the causes are given" {
	workload opcodes
	record ./opcodes
	run -0 --separate-stderr pmu-annotate -v --disassemblers objdump,capstone --objdump ./missing named
	contains "$stderr" "objdump: cannot run ./missing: No such file or directory; disassembled by capstone"
	run -1 --separate-stderr pmu-annotate --objdump ./missing named
	contains "$stderr" "no disassembler can serve"
	run -2 --separate-stderr pmu-annotate --disassemblers llvm,ida named
	contains "$stderr" 'no disassembler "ida"'
}

@test "bytes that no disassembler knows cost no sample, and are owned up to" {
	need_x86
	workload opcodes -DJUNK
	record ./opcodes
	pmu-annotate named >table
	same "$(columns text <table | grep -c '(bad)')" 1
	same "$(columns samples <table | hot)" 100
	grep -q '^#note.*cannot decode all of tricky' table
}

@test "-M chooses the syntax in each disassembler" {
	need_x86
	local which
	workload opcodes
	record ./opcodes
	for which in llvm capstone objdump; do
		contains "$(pmu-annotate --disassemblers $which named | columns text)" '%r'
		lacks "$(pmu-annotate --disassemblers $which -M intel named | columns text)" '%'
	done
	same "$(pmu-annotate -M suffix named | function_key disassembler)" objdump
}

@test "moved sources are found by --prefix; --no-source asks for none; edited ones get a note" {
	mkdir old
	cp "$ROOT"/tests/workloads/{inlined.[ch],touch.h} old
	cc -O2 -g -o inlined "$PWD/old/inlined.c"
	record ./inlined
	lacks "$(pmu-annotate named)" '#note'
	lacks "$(pmu-annotate --no-source named)" 'inlined.h'
	touch -d tomorrow old/inlined.h
	contains "$(pmu-annotate named)" "old/inlined.h is newer than"
	mv old new
	sed -i 's/$/\r/' new/inlined.h
	lacks "$(pmu-annotate named)" faulting
	same "$(pmu-annotate --prefix new --prefix-strip 3 named | columns samples source | hot)" \
		'100 \t*byte = 1; /* the faulting line */'
}

@test "a binary that has changed is refused, with or without a build id, and --symfs finds the old one" {
	local id
	for id in sha1 none; do
		workload faults -Wl,--build-id=$id
		record ./faults
		mkdir -p "copy$PWD"
		cp -p faults "copy$PWD"
		workload faults -O2 -Wl,--build-id=$id
		run -1 --separate-stderr pmu-annotate named
		contains "$stderr" "$PWD/faults has changed since it was sampled"
		same "$(pmu-annotate --symfs copy named | columns samples | hot)" 300
	done
}

# Any ELF file will do as an image: the samples are moved to where a relocated kernel would be.
@test "kernel functions come from -k, across relocations, and otherwise give way" {
	workload inlined -O2 -no-pie
	local id anchor work base
	id=$(readelf -n inlined | awk '/Build ID/ { print $3 }')
	anchor=0x$(nm inlined | awk '$3 == "main" { print $1 }')
	work=0x$(nm inlined | awk '$3 == "work" { print $1 }')
	for base in 0xffffffff81000000 0xffffffff9a200000; do
		printf '#pmupipe\t1\tsamples\n#kernel\tbuild_id=%s\tanchor=main\taddress=%s\n' "$id" $base
		printf '#fields\tpid\tevent\tperiod\tmode\tip\tdso\tsym\tsymoff\n'
		printf '#types\tint\ttext\tint\ttext\thex\ttext\ttext\thex\n'
		printf '0\tpage-faults:u\t500\tk\t0x%x\t[kernel.kallsyms]\twork\t0x0\n#end\n' $((base + work - anchor))
	done >kernel
	same "$(pmu-annotate -k inlined kernel | columns samples period address | hot)" \
		"$(printf '2 1000 0x%x' "$work")"
	workload faults
	run -1 --separate-stderr pmu-annotate -k faults kernel
	contains "$stderr" "faults is another build than the kernel that was sampled"
	run -1 --separate-stderr pmu-annotate work kernel
	contains "$stderr" "name one with -k"
	record ./faults
	pmu-annotate kernel named >table
	same "$(function_key sym <table)" touch_300
	grep -q '^#note.*cannot annotate work' table
}

@test "raw samples, a cut stream and an earlier failure are each reported" {
	workload faults
	pmu-sample -e page-faults:u -c 1 ./faults >raw
	run -2 --separate-stderr pmu-annotate raw
	contains "$stderr" "through symbolize first"
	symbolize raw | grep -v '^#end' >short
	run -1 --separate-stderr pmu-annotate short
	contains "$output" touch_300
	lacks "$output" $'\n#end'
	run -2 --separate-stderr bash -c 'symbolize --nonsense 2>/dev/null | pmu-annotate'
	same "$stderr" ""
}

@test "arm64 code is decoded on any machine, and a record may stand for many samples" {
	cat >loop.s <<-'EOF'
		.globl _start
		.type _start, %function
		_start: cbz x0, 1f
		0: bl helper
		tbnz w0, 3, 0b
		b.ne 1f
		ldadd x0, x1, [x2]
		1: ret
		.size _start, . - _start
		.type helper, %function
		helper: ret
		.size helper, 4
	EOF
	clang --target=aarch64-linux-gnu -march=armv8.1-a -nostdlib -static -fuse-ld=lld -o loop loop.s
	local offset address
	read -r offset address < <(readelf -lW loop | awk '/LOAD.* E / { print $2, $3 }')
	{
		printf '#pmupipe\t1\tsamples\n#fields\tpid\tevent\tperiod\tmode\tip\tdso\tsym\tsymoff\tsamples\n'
		printf '#types\tint\ttext\tint\ttext\thex\ttext\ttext\thex\tint\n'
		printf '#mmap\tpid=1\tstart=%s\tsize=0x1000\toffset=%s\tpath=%s\n' "$address" "$offset" "$PWD/loop"
		printf '1\tcycles\t700\tu\t0x%x\tloop\t_start\t0x4\t7\n#end\n' $((address + 4))
	} >named
	pmu-annotate --disassemblers capstone,llvm named >table
	same "$(columns samples target <table)" $'0 _start+0x14\n7 helper\n0 _start+0x4\n0 _start+0x14\n0 \n0 '
	contains "$(columns text <table)" "$(printf 'bl 0x%x' $((address + 24)))"
	contains "$(columns text <table)" 'ldadd x0, x1, [x2]'
}

@test "a perf.data is not taken for a symbol" {
	echo PERFILE2 >perf.data
	run -1 --separate-stderr pmu-annotate perf.data </dev/null
	contains "$stderr" 'put pmu-import in front'
}
