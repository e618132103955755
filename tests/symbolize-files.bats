#!/usr/bin/env bats
# The names that symbolize finds in files, and how it finds the files.
load helper
load symbolize

setup() {
	enter_scratch
	export HOME=$PWD/home
}

nameless() { printf '0x%x@%.8s' "$(vaddr lib.so.full "$1")" "$(build_id lib.so)"; }

@test "stripped code is grouped by function, and never borrows its neighbour's name" {
	stripped
	profile lib.so idle hot warm >raw
	{ sed '$d' raw && sample 1 "$(at lib.so.full hot 6)" && echo '#end'; } | symbolize >named
	same "$(columns sym symoff <named)" "idle 0x1
$(nameless hot) 0x1
$(nameless warm) 0x1
$(nameless hot) 0x6"
	contains "$(unnamed <named)" "dso=lib.so samples=3 of=4 cause=$PWD/lib.so is stripped; install"
}

@test "stripped code with no .eh_frame is [unknown]" {
	stripped -fno-asynchronous-unwind-tables -fno-unwind-tables
	same "$(profile lib.so idle hot | syms)" 'idle [unknown]'
}

@test "the files that cost the most samples come first" {
	stripped
	library gone.so alpha
	{
		header && map 1 lib.so && map 2 gone.so
		sample 1 "$(at lib.so.full hot)" && sample 2 0x7f0000001000 && sample 2 0x7f0000001001 && echo '#end'
	} >raw
	rm gone.so
	same "$(symbolize raw | unnamed | cut -d' ' -f2-4)" $'dso=gone.so samples=2 of=3\ndso=lib.so samples=1 of=3'
}

@test "a debug file is found by build id, in perf's cache, and by debuglink" {
	stripped
	profile lib.so hot >raw
	install -D lib.debug "dir/$(by_build_id lib.so).debug"
	same "$(syms --debug-dir . --debug-dir dir raw)" hot
	same "$(syms raw)" "$(nameless hot)"
	install -D lib.debug flat/lib.so.debug
	same "$(syms --debug-dir flat raw)" hot
	install -D lib.so.full built/lib.so
	same "$(syms --debug-dir . --debug-dir built raw)" hot
	objcopy --add-gnu-debuglink=lib.debug lib.so
	mv lib.debug kept
	for place in lib.debug .debug/lib.debug "more$PWD/lib.debug" more/lib.debug "home/.debug/$(by_build_id lib.so)/debug"; do
		mkdir -p more && install -D kept "$place"
		same "$(syms --debug-dir more raw)" hot
		rm "$place"
	done
}

@test "a debug file of another build is not used, with or without build ids" {
	for id in sha1 none; do
		stripped -O0 -Wl,--build-id=$id && mv lib.debug other
		stripped -Wl,--build-id=$id
		objcopy --add-gnu-debuglink=lib.debug lib.so
		profile lib.so hot >raw
		same "$(syms raw)" hot
		mv other lib.debug
		[[ $(syms raw) == 0x*@* ]]
	done
}

@test "MiniDebugInfo is read" {
	stripped
	objcopy -S --keep-symbol=hot --keep-symbol=warm lib.debug mini
	xz mini
	objcopy --add-section .gnu_debugdata=mini.xz lib.so
	same "$(profile lib.so idle hot warm | syms)" 'idle hot warm'
}

@test "another build at the path gives no names, but a copy of the right one does" {
	library lib.so alpha
	profile lib.so alpha >raw
	cached=home/.debug/$(by_build_id lib.so)/elf
	install -D lib.so "root$PWD/lib.so"
	library lib.so impostor
	same "$(syms raw)" '[unknown]'
	contains "$(symbolize raw | unnamed)" "$PWD/lib.so is now another build than"
	same "$(syms --symfs root raw)" alpha
	install -D "root$PWD/lib.so" "$cached"
	same "$(syms raw)" alpha
}

@test "--symfs follows absolute symlinks inside its tree, and finds debug files there" {
	stripped
	{ header && map 1 lib.so "$BASE" /lib/libx.so && sample 1 "$(at lib.so.full hot)" && echo '#end'; } >raw
	install -D lib.so root/usr/lib/libx.so
	install -D lib.debug "root/usr/lib/debug/$(by_build_id lib.so).debug"
	ln -s /usr/lib root/lib
	same "$(syms --symfs root raw)" hot
}

@test "a FIFO, a folder or a text in a file's place is no obstacle" {
	library lib.so alpha
	profile lib.so alpha | sed 's/\tbuild_id=[0-9a-f]*//' >raw
	for maker in mkfifo mkdir touch; do
		rm -r lib.so && $maker lib.so
		contains "$(timeout 20 symbolize raw | unnamed)" 'lib.so is not an ELF program or library'
	done
}

@test "aliases resolve to the public name, without its version" {
	echo 'V1 { local: __GI_*; }; V2 { } V1;' >versions
	cc -x c -shared -fPIC -Wl,--version-script=versions -o lib.so.full - <<-'C'
		int __libc_grab(int x) { return x + 1; }
		int __GI___libc_grab(int) __attribute__((alias("__libc_grab")));
		int grab64(int) __attribute__((weak, alias("__libc_grab")));
		int grab(int) __attribute__((weak, alias("__libc_grab")));
		int __release(int x) { return x + 2; }
		__asm__(".symver __release, rel@V1; .symver __release, release@@V2");
	C
	cp lib.so.full lib.so
	same "$(profile lib.so __libc_grab __release | syms)" 'grab release'
	strip lib.so
	same "$(profile lib.so __libc_grab __release | syms)" 'grab release'
}

@test "static functions of one name are told apart by source file, with every linker" {
	mkdir sub
	for file in a b sub/b; do
		echo "__attribute__((used)) static int helper(int x) { return x + 1; }" >$file.c
	done
	echo '__attribute__((used)) static int single(void) { return 1; }' >>a.c
	for linker in bfd gold lld; do
		cc -shared -fPIC -fuse-ld=$linker -o lib.so a.c b.c sub/b.c
		{
			profile lib.so single | sed '$d'
			for address in $(vaddr lib.so helper); do
				sample 1 "$(printf 0x%x $((BASE + $(offset lib.so "$address"))))"
			done
			echo '#end'
		} >raw
		same "$(syms raw)" 'single helper@a.c helper@b.c helper@b.c#2'
	done
}

@test "in C++, only functions that are private to their files are twins" {
	for file in a b; do
		echo 'namespace { __attribute__((used)) int helper(int x) { return x; } }
		__attribute__((used)) static int copy(int x) __asm__("_Z4copyi");
		static int copy(int x) { return x; }' >$file.cc
	done
	c++ -shared -fPIC -o lib.so a.cc b.cc
	contains "$(profile lib.so _init | symbolize -D | columns sym | paste -sd,)" \
		'(anonymous namespace)::helper@a.cc,copy,(anonymous namespace)::helper@b.cc,copy'
}

@test "a symbol with no size reaches no further than its own code" {
	cc -x assembler -shared -nostdlib -o lib.so.full - <<-'S'
		.text
		.globl bare, sized, inner, nested, framed
		bare: .fill 16
		.type sized, %function
		sized: .fill 8
		inner: .fill 8
		nested: .fill 4; .size nested, 4
		resumed: .fill 4
		.size sized, 24
		padding: .fill 16
		framed: .cfi_startproc; .fill 16; .cfi_endproc
		gap: .fill 16
		secret: .cfi_startproc; .fill 16; .cfi_endproc
		.section .note.GNU-stack, "", %progbits
	S
	strip -o lib.so lib.so.full
	same "$(profile lib.so bare inner nested resumed padding framed gap secret | syms)" \
		"bare sized nested sized [unknown] framed [unknown] $(nameless secret)"
}

# Each call in main of ./program that goes to a stub, as symbolize names it.
stubs_called() {
	local address
	{
		header && map 1 program
		for address in $("$1"objdump -d --disassemble=main program | awk '/\t(call|bl)[ \t]/ { print $(NF - 1) }'); do
			sample 1 "$(printf 0x%x $((BASE + $(offset program "0x$address") + 4)))"
		done
		echo '#end'
	} | syms
}

calls_through_stubs() {
	cat <<-'C'
		int puts(const char *), getpid(void);
		static int plain(void) { return 0; }
		static void *pick(void) { return plain; }
		int chosen(void) __attribute__((ifunc("pick")));
		void *volatile taken;
		int main(void) { taken = getpid; puts("x"); getpid(); return chosen(); }
	C
}

@test "PLT stubs are named, as each linker lays them out" {
	calls_through_stubs >program.c
	marked=-Wl,-z,ibtplt
	[[ $(uname -m) == x86_64 ]] || marked=-Wl,-z,force-bti
	for flags in -fuse-ld={bfd,gold,lld} -fuse-ld={bfd,gold,lld}' -Wl,-z,now' "$marked" "-fuse-ld=lld ${marked/ibtplt/force-ibt}"; do
		# shellcheck disable=SC2086
		cc -fPIE -pie $flags -o program program.c 2>/dev/null
		same "$flags: $(stubs_called '')" "$flags: puts@plt getpid@plt chosen@plt"
	done
	for linker in bfd gold lld; do
		cc -static -fuse-ld=$linker -o program program.c
		same "$linker: $(stubs_called '')" "$linker: puts getpid chosen@plt"
	done
}

@test "PLT stubs of arm64 are named on any machine" {
	command -v aarch64-linux-gnu-gcc || skip "needs gcc-aarch64-linux-gnu"
	calls_through_stubs >program.c
	mkdir tools && ln -s "$(command -v ld.lld)" tools/
	for flags in -fuse-ld={bfd,gold,lld} -fuse-ld={bfd,lld}' -no-pie -Wl,-z,force-bti,-z,pac-plt'; do
		# shellcheck disable=SC2086
		aarch64-linux-gnu-gcc -Btools $flags -o program program.c 2>/dev/null
		same "$flags: $(stubs_called aarch64-linux-gnu-)" "$flags: puts@plt getpid@plt chosen@plt"
	done
}

@test "C++ and Rust are demangled, with parameters only on request" {
	names=(_ZN3MapIilE3getEi _ZN4core3fmt5write17h0123456789abcdefE _RNvNtCs1234_7mycrate4util5parse _Znonsense)
	library lib.so "${names[@]}"
	profile lib.so "${names[@]}" >raw
	same "$(syms raw)" 'Map<int, long>::get core::fmt::write mycrate::util::parse _Znonsense'
	same "$(syms --params raw)" 'Map<int, long>::get(int) core::fmt::write mycrate::util::parse _Znonsense'
	same "$(syms --no-demangle raw)" "${names[*]}"
}

@test "more files than descriptors are all named, with their lines" {
	stripped -Wl,--build-id=0xabcdef0123456789
	hot=$(at lib.so.full hot) warm=$(at lib.so.full warm)
	map=$(map PID lib.so.full "$BASE" "$PWD/libPID.so" | sed 's/\tbuild_id=[0-9a-f]*//')
	tee lib{1..60}.so <lib.so.full >/dev/null
	{
		header
		for pid in {1..60}; do echo "${map//PID/$pid}" && sample "$pid" "$hot"; done
		for pid in {1..60}; do sample "$pid" "$warm"; done
		echo '#end'
	} >raw
	same "$(ulimit -n 32 && symbolize --srcline raw | tally sym srcline)" $'60 hot <stdin>:2\n60 warm <stdin>:3'
}

@test "samples without stacks are named without DWARF" {
	stripped
	cp lib.so.full lib.so
	printf '#!/bin/sh\ntouch asked; exec addr2line "$@"\n' >spy && chmod +x spy
	same "$(profile lib.so hot | syms --addr2line ./spy)" hot
	[[ ! -e asked ]]
	profile lib.so hot | symbolize --srcline --addr2line ./spy >/dev/null
	[[ -e asked ]]
}

@test "source files are base names unless whole paths are asked for, and lines fall back to sym+offset" {
	mkdir sub && echo 'int one(int x) { return x * x; }' >sub/one.c
	cc -g -shared -o lib.so "$PWD/sub/one.c"
	profile lib.so one >raw
	same "$(symbolize --srcline raw | columns srcline srcfile)" 'one.c:1 one.c'
	same "$(symbolize --srcline --full-source-path raw | columns srcline srcfile)" "$PWD/sub/one.c:1 $PWD/sub/one.c"
	strip -g lib.so
	same "$(symbolize --srcline raw | columns srcline srcfile)" 'one+0x1 [unknown]'
}
