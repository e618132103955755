/* Loads a BPF program named "spinner", and has the kernel run it for a while. */
#include <linux/bpf.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(void)
{
	enum { STEPS = 3000 };
	static struct bpf_insn code[STEPS + 1] = { { BPF_ALU64 | BPF_MOV | BPF_K, .imm = 1 } };
	static char packet[64];

	for (int i = 1; i < STEPS; i++)
		code[i] = (struct bpf_insn){ BPF_ALU64 | BPF_MUL | BPF_K, .imm = 3 };
	code[STEPS] = (struct bpf_insn){ BPF_JMP | BPF_EXIT };
	static union bpf_attr load = { .prog_type = BPF_PROG_TYPE_SOCKET_FILTER,
				       .insn_cnt = STEPS + 1,
				       .prog_name = "spinner" },
			      run;

	load.insns = (uintptr_t)code;
	load.license = (uintptr_t) "MIT";
	run.test.prog_fd = (uint32_t)syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof load);
	run.test.data_in = (uintptr_t)packet;
	run.test.data_size_in = sizeof packet;
	run.test.repeat = 30000;
	return syscall(SYS_bpf, BPF_PROG_TEST_RUN, &run, sizeof run) != 0;
}
