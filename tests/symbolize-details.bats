#!/usr/bin/env bats
# Tracepoint payloads, branches and data addresses.
load helper
load symbolize

# format SYSTEM NAME PRINT_FORMAT FIELD...: each field is DECLARATION,OFFSET,SIZE.
format() {
	local text="name: $2"'\nID: 7\nformat:\n\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n'
	local field declaration offset size
	for field in "${@:4}"; do
		IFS=, read -r declaration offset size <<<"$field"
		text+="\\tfield:$declaration;\\toffset:$offset;\\tsize:$size;\\tsigned:0;\\n"
	done
	line '#format' "event=$1:$2" "system=$1" long_size=8 "text=$text\\nprint fmt: $3\\n"
}

# traced EVENT PAYLOAD
traced() { line 1.0 0 1 1 test "$1" 1 k 0xffffffff81000000 "$2" last; }

@test "a payload becomes trace and args, with the kernel's names and strings" {
	{
		header payload other
		format test call '"site=%pS why=%s", REC->site, REC->why' 'unsigned long site,8,8' 'const char * why,16,8'
		line '#string' address=0x20 'text=just because'
		traced test:call 070000000000000010000081ffffffff2000000000000000
		line '#sym' start=0xffffffff81000000 size=0x100 name=kmalloc
		traced test:call 070000000000000010000081ffffffff2000000000000000
		traced cpu-clock '' && echo '#end'
	} >raw
	symbolize raw >named
	same "$(grep '^#fields' named | cut -f11-)" "$(line dso sym symoff trace args other)"
	same "$(columns trace other <named)" $'site=0xffffffff81000010 why=just because last\nsite=kmalloc+0x10 why=just because last\n last'
	same "$(columns args <named | sed -n 2p)" 'site=kmalloc+0x10;site/raw=18446744071578845200;why=just because;why/raw=32'
	same "$(symbolize --raw-trace raw | columns trace | head -1)" 'site=18446744071578845200 why=0x20'
	symbolize --raw-trace raw | grep -qx "$(line '#trace' raw=1)"
	symbolize named | cmp - named
}

@test "a plugin shapes trace but not args, and --raw-trace uses none" {
	{
		header payload other
		format sched sched_switch '"prev_comm=%s", REC->prev_comm' 'char prev_comm[4],8,4' 'int prev_pid,12,4' 'int prev_prio,16,4' \
			'int prev_state,20,4' 'char next_comm[4],24,4' 'int next_pid,28,4' 'int next_prio,32,4'
		traced sched:sched_switch 070000000000000061000000050000007800000001000000620000000600000078000000
		echo '#end'
	} >raw
	same "$(symbolize raw | columns trace args)" 'a:5 [120] S ==> b:6 [120] prev_comm=a;prev_pid=5;prev_prio=120;prev_state=1;next_comm=b;next_pid=6;next_prio=120'
	contains "$(symbolize --raw-trace raw | columns trace)" 'prev_comm=a prev_pid=5 '
}

@test "a payload with no format is said to be so, and one that is not hexadecimal is refused" {
	run -0 symbolize <(header payload other && traced test:lost 0700 && traced test:lost 0700 && echo '#end')
	same "$(grep -c '^#note.*no #format line for test:lost' <<<"$output")" 1
	run -1 symbolize <(header payload other && format test x '""' && traced test:x 07zz)
	contains "$output" ':5: "07zz" is not a valid payload'
}

@test "both ends of each branch are named, with source lines on request" {
	stripped && cp lib.so.full lib.so
	idle=$(at lib.so idle 1) hot=$(at lib.so hot)
	{
		header branches && map 1 lib.so
		line '#sym' start=0xffffffff81000000 size=0x100 name=entry
		sample 1 "$hot" u "$idle\`$hot\`m\`7;0xffffffff81000010\`$idle\`pf\`;0x10\`0xffffffff81000000\`t\`0"
		sample 1 "$hot" u '' && echo '#end'
	} >raw
	same "$(symbolize raw | columns branches | tr ';`' '\n ')" 'lib.so idle idle+0x1 lib.so hot hot+0x0 m 7
[kernel.kallsyms] entry entry+0x10 lib.so idle idle+0x1 pf 
[unknown] [unknown] 0x10 [kernel.kallsyms] entry entry+0x0 t 0'
	contains "$(symbolize --srcline raw | columns branches | tr '`' ' ')" 'lib.so idle <stdin>:1 lib.so hot <stdin>:2 m 7;'
	run -1 symbolize <(header branches && sample 1 0x1 u '0x1`0x2')
	contains "$output" 'is not a valid branches'
}

@test "a data address is named by its variable, zeroed ones included, or by its mapping" {
	for linker in bfd lld; do
		cc -x c -shared -fPIC -fuse-ld=$linker -Wl,--build-id -o lib.so - <<-'C'
			const int constants[64] = { 1 };
			int counters[64] = { 1 };
			static char zeroed[1 << 20];
			int code(int x) { return zeroed[x]++; }
		C
		read -r offset address size < <(readelf -lW lib.so | awk '$1 == "LOAD" && / E / { print $2, $3, $5 }')
		loaded() { printf '0x%x' $((BASE + $(vaddr lib.so "$1") + $2)); }
		{
			header addr
			line '#mmap' pid=1 "start=$((BASE + address))" "size=$size" "offset=$offset" "build_id=$(build_id lib.so)" "path=$PWD/lib.so"
			line '#mmap' pid=1 "start=$(loaded zeroed 0x1000)" size=0x200000 data=1 path=//anon
			line '#mmap' pid=1 start=0x1000 size=0x1000 data=1 'path=[heap]'
			line '#mmap' pid=1 start=0x2000 size=0x1000 data=1 path=/var/table.db
			for addr in "$(loaded constants 4)" "$(loaded counters 8)" "$(loaded zeroed 0x80000)" 0x7f0000200000 0x1010 0x2010 0x9000 0x0; do
				sample 1 "$(loaded code 2)" u "$addr"
			done
			echo '#end'
		} | symbolize >named
		same "$(columns dso_daddr symbol_daddr <named | paste -sd,)" 'lib.so constants+0x4,lib.so counters+0x8,lib.so zeroed+0x80000,[anon] 0x7f0000200000,[heap] 0x1010,table.db 0x2010,[unknown] 0x9000, '
		same "$(tally symbol_iaddr <named)" '8 code+0x2'
	done
}
