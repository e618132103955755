#include "live/sleepers.h"

#include <asm/perf_regs.h>
#include <sys/uio.h>

#include "base/file.h"
#include "base/num.h"

#if defined(__aarch64__)
#define SP_AND_PC (UINT64_C(1) << PERF_REG_ARM64_SP | UINT64_C(1) << PERF_REG_ARM64_PC)
#else
#define SP_AND_PC (UINT64_C(1) << PERF_REG_X86_SP | UINT64_C(1) << PERF_REG_X86_IP)
#endif

enum { SP, PC };

/* The file ends with the two registers, or says "running". */
static bool read_registers(pid_t tid, uint64_t registers[static 2])
{
	SCOPED(buf_free) struct buf text = { 0 };

	if (!file_read(&text, "/proc/%d/syscall", tid))
		return false;
	for (struct str rest = buf_str(&text), word; (word = str_word(&rest)).len;) {
		registers[SP] = registers[PC];
		num_parse_hex(word, &registers[PC]);
	}
	return !str_starts(buf_str(&text), "running");
}

void sleepers_find(struct wall *wall, pid_t pid, pid_t tid, size_t stack_copy, uint64_t time_ns)
{
	static const struct perf_event_attr attr = { .sample_type = PERF_SAMPLE_STACK_USER,
						     .sample_regs_user = SP_AND_PC };
	struct record record = { .type = PERF_RECORD_SAMPLE,
				 .misc = PERF_RECORD_MISC_USER,
				 .has_time = true,
				 .pid = pid,
				 .tid = tid,
				 .time_ns = time_ns };
	uint64_t registers[2] = { 0 };

	/* A kernel thread, or one that has ended, shows no registers. */
	if (!read_registers(tid, registers) || !registers[PC])
		return;
	AUTO_FREE char *stack = xmalloc(stack_copy);
	ssize_t copied =
		process_vm_readv(tid, &(struct iovec){ stack, stack_copy }, 1,
				 &(struct iovec){ (void *)registers[SP], stack_copy }, 1, 0);

	record.sample =
		(struct record_sample){ .ip = registers[PC],
					.regs_abi = PERF_SAMPLE_REGS_ABI_64,
					.regs = { (const char *)registers, sizeof registers },
					.stack = { stack, copied > 0 ? (size_t)copied : 0 } };
	wall_leaves(wall, &record, &attr);
}
