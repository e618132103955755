#!/usr/bin/env bats
# The kernel's names: from the stream, from a copy of kallsyms, and from an image.
load helper
load symbolize

setup() {
	enter_scratch
	export HOME=$PWD/home
	image vmlinux start_kernel
	cat >kallsyms <<-'TEXT'
		0000000000000000 A fixed_percpu_data
		ffffffff81000000 T _text
		ffffffff81000100 t $x
		ffffffff81000100 T __memcpy
		ffffffff81000100 T memcpy
		ffffffff81000180 t $d
		ffffffff81000200 t _RNvCs1_4core5panic
		ffffffff81000300 T _etext
		ffffffffc0000100 t ext4_sync	[ext4]
		ffffffffc0000000 t ext4_read	[ext4]
	TEXT
}

# image FILE FUNCTION: a stand-in for a vmlinux, with the function 0x100 bytes after _text.
image() {
	cc -x assembler -g -nostdlib -static -Wl,--build-id,-e,_text,-Ttext=0x1000000 -o "$1" - <<-S
		.globl _text
		_text: .fill 0x100
		.type $2, %function
		$2: .fill 0x100
		.size $2, 0x100
		.section .note.GNU-stack, "", %progbits
	S
}

# kernel_profile ANCHOR IP...
kernel_profile() {
	local ip
	header
	line '#kernel' "build_id=$(build_id vmlinux)" anchor=_text "address=$1"
	for ip in "${@:2}"; do sample 1 "$ip" k; done
	echo '#end'
}

@test "kernel samples take their dso from #sym and #kmap lines, as of each moment" {
	{
		header
		line '#kmap' start=0xffffffff81000000 size=0x1000 'dso=[kernel.kallsyms]'
		line '#kmap' start=0xffffffffc0000000 size=0x1000 'dso=[ext4]'
		line '#sym' start=0xffffffffc0000000 size=0x10 'dso=[ext4]' name=ext4_read
		line '#sym' start=0xffffffffa0000000 size=0x10 'dso=[bpf]' name=bpf_prog_1
		for ip in 0xffffffff81000001 0xffffffffc000000{1,f} 0xffffffffc0000010 0xffffffffa0000001 0xffffffff90000000; do
			sample 1 "$ip" k
		done
		line '#kmap' start=0xffffffffc0000000 size=0x1000 'dso=[xfs]' && sample 1 0xffffffffc0000001 k
		line '#sym' start=0xffffffffc0000000 size=0x10 'dso=[xfs]' name=xfs_read && sample 1 0xffffffffc0000001 k
		echo '#end'
	} >raw
	same "$(symbolize raw | columns dso sym)" '[kernel.kallsyms] [unknown]
[ext4] ext4_read
[ext4] ext4_read
[ext4] [unknown]
[bpf] bpf_prog_1
[unknown] [unknown]
[xfs] [unknown]
[xfs] xfs_read'
}

@test "the running kernel's symbols are never read unasked, and the source's cause is given" {
	ip=0x$(awk '$3 == "schedule" { print $1 }' /proc/kallsyms)
	{ header && sample 1 "$ip" k && line '#nameless' 'dso=[kernel.kallsyms]' 'cause=kptr_restrict hides them' && echo '#end'; } | symbolize >named
	same "$(columns dso sym <named)" '[kernel.kallsyms] [unknown]'
	contains "$(unnamed <named)" 'samples=1 of=1 cause=kptr_restrict hides them'
}

@test "--kallsyms names the kernel and modules, and nothing past their ends" {
	kernel_profile 0xffffffff81000000 0xffffffff81000{190,200,310} 0xffffffffc0000{010,110} 0xffffffffc0002000 >raw
	same "$(symbolize --kallsyms kallsyms raw | columns dso sym symoff)" '[kernel.kallsyms] memcpy 0x90
[kernel.kallsyms] _RNvCs1_4core5panic 0x0
[kernel.kallsyms] [unknown] 
[ext4] ext4_read 0x10
[ext4] ext4_sync 0x10
[kernel.kallsyms] [unknown] '
	contains "$(syms --kallsyms kallsyms --demangle-kernel raw)" 'memcpy core::panic'
	contains "$(symbolize -D --kallsyms kallsyms raw | columns dso start size sym origin)" '[ext4] 0xffffffffc0000000 256 ext4_read kallsyms'
}

@test "a kallsyms of another boot is moved to fit, without its modules" {
	kernel_profile 0xffffffff81200000 0xffffffff81200110 0xffffffffc0200010 0xffffffffc0000010 >raw
	same "$(syms --kallsyms kallsyms raw)" 'memcpy [unknown] [unknown]'
}

@test "a kallsyms whose addresses are hidden, or that is none, is refused with the cause" {
	sed 's/^[0-9a-f]*/0000000000000000/' kallsyms >hidden
	run -1 symbolize --kallsyms hidden </dev/null
	contains "$output" kptr_restrict
	run -1 symbolize --kallsyms /etc/passwd </dev/null
	contains "$output" 'has no lines like those of /proc/kallsyms'
}

@test "perf's copy of kallsyms is found by the kernel's build id" {
	install -D kallsyms "home/.debug/$(by_build_id vmlinux)/kallsyms"
	same "$(kernel_profile 0xffffffff81000000 0xffffffff81000110 | syms)" memcpy
}

@test "--vmlinux is moved to where the kernel was, and wins over the stream" {
	kernel_profile 0xffffffff9a000000 0xffffffff9a000110 0xffffffff9a000210 |
		sed '/^#kernel/a #sym\tstart=0xffffffff9a000100\tsize=0x100\tname=told' >raw
	same "$(syms raw)" 'told [unknown]'
	same "$(symbolize -k vmlinux --ids raw | columns sym symoff vaddr)" $'start_kernel 0x10 0x1000110\n[unknown]  0x1000210'
}

@test "an image of another build, or with no known place, is not used, and that is said" {
	image other impostor
	kernel_profile 0xffffffff9a000000 0xffffffff9a000110 >raw
	run -0 symbolize -k other raw
	contains "$output" 'symbolize: other is not used: it is another build'
	contains "$output" $'#note\ttext=other is not used'
	lacks "$output" impostor
	run -0 symbolize -k vmlinux <(kernel_profile 0x0 0x1000110)
	contains "$output" 'does not say where the kernel was loaded'
	lacks "$output" start_kernel
}

@test "an image of the right build is found, unless --ignore-vmlinux" {
	kernel_profile 0xffffffff9a000000 0xffffffff9a000110 | sed '1a #host\tkernel=6.1.0-test' >raw
	install -D vmlinux root/boot/vmlinux-6.1.0-test
	same "$(syms --symfs root raw)" start_kernel
	install -D vmlinux "dir/$(by_build_id vmlinux).debug"
	same "$(syms --debug-dir dir raw)" start_kernel
	same "$(syms --debug-dir dir --ignore-vmlinux raw)" '[unknown]'
}
