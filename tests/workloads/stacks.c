/* Usage: stacks CASE
 * Makes exactly 100 page faults at the end of a call stack that is awkward to unwind. */
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "touch.h"

enum { FAULTS = 100 };

/* After a call, so that it does not become a jump. */
#define STAY() __asm__ volatile("" ::: "memory")
/* Keeps an array on the stack. */
#define USE(array) __asm__ volatile("" : : "r"(array) : "memory")

static volatile size_t one = 1;

static NOINLINE void leaf(void)
{
	TOUCH(FAULTS);
	STAY();
}

static NOINLINE void middle(void)
{
	char *pages = (char *)fresh_pages(FAULTS);

	for (size_t page = 0; page < FAULTS; page++)
		memset(pages + page * TOUCH_STRIDE, 1, one);
	USE(pages);
}

static NOINLINE void outer(void)
{
	middle();
	STAY();
}

static inline __attribute__((always_inline)) void fill(volatile char *bytes, size_t size)
{
	for (size_t i = 0; i < size; i += 256)
		bytes[i] = 1;
}

static NOINLINE void wide(void)
{
	char bytes[20 << 10];

	fill(bytes, sizeof bytes);
	leaf();
	USE(bytes);
}

/* The kernel's copy of the stack ends at the first page that was never touched. */
static NOINLINE void untouched(void)
{
	char bytes[1 << 20];

	/* arm64 may also drop the last bytes before that page, which must not be the frames'. */
	fill(bytes, 1024);
	leaf();
	USE(bytes);
}

static NOINLINE void realigned(void)
{
	_Alignas(256) char bytes[256];
	char *more = __builtin_alloca(one * 100);

	USE(more);
	leaf();
	USE(bytes);
}

static NOINLINE void recurse(size_t depth)
{
	if (depth > 1)
		recurse(depth - 1);
	else
		leaf();
	STAY();
}

static NOINLINE void deep(void)
{
	recurse(300 * one);
	STAY();
}

static NOINLINE void deeper(void)
{
	recurse(5000 * one);
	STAY();
}

static NOINLINE __attribute__((noreturn)) void never_returns(void)
{
	leaf();
	_exit(0);
}

/* Its return address is the first byte of whatever follows it. */
static NOINLINE void ends_in_call(void)
{
	never_returns();
}

/* Its first instruction traps, so 1 taken from the interrupted address would name another. */
void traps(void);
#if defined(__x86_64__)
#define TRAP "ud2"
#else
#define TRAP "udf 0"
#endif
__asm__(".pushsection .text\n.globl traps\n.type traps, %function\n.p2align 4\ntraps:\n"
	".cfi_startproc\n" TRAP "\n.cfi_endproc\n.size traps, . - traps\n.popsection");

static void handler(int number)
{
	leaf();
	_exit(number != SIGILL);
}

static NOINLINE void signalled(void)
{
	sigaction(SIGILL, &(struct sigaction){ .sa_handler = handler }, NULL);
	traps();
	STAY();
}

static NOINLINE void other_stack(void)
{
	static char stack[256 << 10];

	fill(stack, sizeof stack);
	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof stack }, NULL);
	sigaction(SIGILL, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK },
		  NULL);
	traps();
	STAY();
}

/* The coarse clock is read in the vDSO whatever the machine's clock source is. */
static NOINLINE void in_vdso(void)
{
	char *pages = (char *)fresh_pages(FAULTS);

	for (size_t page = 0; page < FAULTS; page++)
		clock_gettime(CLOCK_MONOTONIC_COARSE, (void *)(pages + page * TOUCH_STRIDE));
}

static void *worker(void *unused)
{
	leaf();
	STAY();
	return unused;
}

static NOINLINE void threaded(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, worker, NULL);
	pthread_join(thread, NULL);
}

/* Generated code with a frame pointer, which calls its argument. */
static NOINLINE void compiled(void)
{
#if defined(__x86_64__)
	/* push %rbp; mov %rsp,%rbp; sub $32,%rsp; call *%rdi; leave; ret */
	static const uint8_t code[] = { 0x55, 0x48, 0x89, 0xe5, 0x48, 0x83,
					0xec, 0x20, 0xff, 0xd7, 0xc9, 0xc3 };
#else
	/* stp x29,x30,[sp,-48]!; mov x29,sp; blr x0; ldp x29,x30,[sp],48; ret */
	static const uint32_t code[] = { 0xa9bd7bfd, 0x910003fd, 0xd63f0000, 0xa8c37bfd,
					 0xd65f03c0 };
#endif
	char *page = mmap(NULL, sizeof code, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(page, code, sizeof code);
	__builtin___clear_cache(page, page + sizeof code);
	((void (*)(void (*)(void)))page)(leaf);
	STAY();
}

/* Assembly with neither CFI nor a frame pointer, which writes to its argument. */
void bare(volatile char *byte);
#if defined(__x86_64__)
#define STORE "movb $1, (%rdi)"
#else
#define STORE "strb wzr, [x0]"
#endif
__asm__(".pushsection .text\n.globl bare\n.type bare, %function\n.p2align 4\nbare:\n" STORE
	"\nret\n.size bare, . - bare\n.popsection");

static NOINLINE void calls_bare(void)
{
	volatile char *pages = fresh_pages(FAULTS);

	for (size_t page = 0; page < FAULTS; page++)
		bare(pages + page * TOUCH_STRIDE);
}

/* For breakpoints: saves registers, and calls through the PLT. */
static NOINLINE void stepped(void)
{
	pid_t first = getppid(), second = getppid();

	one = first == second;
}

/* For debuggers: stays at one address for good, under a signal and the C library's qsort. */
static void spin(int number __attribute__((unused)))
{
	write(STDOUT_FILENO, "spinning\n", 9);
	for (;;)
		;
}

static int compare(const void *a, const void *b)
{
	return raise(SIGUSR1) + (a < b);
}

static NOINLINE void spins(void)
{
	int numbers[64] = { 0 };

	signal(SIGUSR1, spin);
	qsort(numbers, 64, sizeof *numbers, compare);
	STAY();
}

#define CASE(function)              \
	{                           \
#function, function \
	}

static const struct {
	const char *name;
	void (*run)(void);
} CASES[] = { CASE(outer),	 CASE(wide),	CASE(untouched),    CASE(realigned),
	      CASE(deep),	 CASE(deeper),	CASE(ends_in_call), CASE(signalled),
	      CASE(other_stack), CASE(in_vdso), CASE(threaded),	    CASE(compiled),
	      CASE(calls_bare),	 CASE(stepped), CASE(spins) };

/* Takes the faults on code and on the stack beforehand, so that the cases have only their own. */
static NOINLINE void warm_up(void)
{
	char bytes[256 << 10];
	struct timespec now;

	fill(bytes, sizeof bytes);
	memset(bytes, 1, one);
	USE(bytes);
	clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	TOUCH(1);
}

int main(int argc, char **argv)
{
	warm_up();
	for (size_t i = 0; argc == 2 && i < sizeof CASES / sizeof *CASES; i++) {
		if (strcmp(argv[1], CASES[i].name) == 0) {
			CASES[i].run();
			return 0;
		}
	}
	fputs("usage: stacks CASE\n", stderr);
	return 2;
}
