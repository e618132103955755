/* Makes 100 page faults in a function with instructions that trip disassemblers up: a prefix that
 * LLVM takes for an instruction and, with -DWIDE, one that capstone 4 lacks or, with -DJUNK, a
 * byte that is none at all. These last two are jumped over. */
#include <unistd.h>

#include "touch.h"

static int counter;

static NOINLINE void tricky(void)
{
	TOUCH(100);
	__atomic_fetch_add(&counter, getpid(), __ATOMIC_SEQ_CST);
#if defined(WIDE)
	__asm__ volatile("jmp 1f; vpcmpeqb (%%rdi), %%ymm16, %%k0; kmovd %%k0, %%eax; 1:" :);
#elif defined(JUNK)
	__asm__ volatile("jmp 1f; .byte 0x06; 1:" :);
#endif
}

int main(void)
{
	tricky();
	return !counter;
}
