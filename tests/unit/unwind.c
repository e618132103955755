/* Unwinds this program's own stack, from samples laid out as the kernel does it. */
#include "unit.h"

#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <ucontext.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "unwind/unwind.h"

/* Frames must be the ones in the source, with records, whatever the build's flags. */
#define FRAME __attribute__((noinline, no_sanitize("address")))
#define KEEP_FRAME() __asm__ volatile("" : : "r"(__builtin_frame_address(0)) : "memory")

enum { FRAME_LIMIT = 128, DEPTH = 20 };

static ARRAY(struct unwind_mapping) mappings;

static struct {
	uint64_t registers[33], sp, fp;
	char stack[1 + (64 << 10)]; /* the copy starts at 1, to be unaligned */
	size_t stack_size;
	uint64_t chain[DEPTH + 2];
	void *expected[FRAME_LIMIT];
	size_t expected_count;
} taken;

static uint64_t frames[FRAME_LIMIT];

/* The vDSO has no file, and arm64's signal trampoline is in it. */
static int open_object(const struct dl_phdr_info *object)
{
	const Elf64_Ehdr *vdso = (const void *)getauxval(AT_SYSINFO_EHDR);

	if (!vdso || object->dlpi_addr != (uintptr_t)vdso)
		return open(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", O_RDONLY);
	FILE *copy = tmpfile();
	int fd = dup(fileno(copy));

	fwrite(vdso, 1, vdso->e_shoff + vdso->e_shnum * sizeof(Elf64_Shdr), copy);
	fclose(copy);
	return fd;
}

static int add_object(struct dl_phdr_info *object, size_t size __attribute__((unused)),
		      void *unused __attribute__((unused)))
{
	for (int i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];
		uint64_t start = object->dlpi_addr + segment->p_vaddr;

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
			continue;
		AUTO_CLOSE int fd = open_object(object);

		array_push(&mappings, (struct unwind_mapping){ start, start + segment->p_memsz,
							       segment->p_offset, cfi_open(fd) });
	}
	return 0;
}

static bool locate(void *context __attribute__((unused)), uint64_t address,
		   struct unwind_mapping *mapping)
{
	if (!mappings.count)
		dl_iterate_phdr(add_object, NULL);
	array_each(each, &mappings) {
		*mapping = *each;
		if (address >= each->start && address < each->end)
			return true;
	}
	return false;
}

static FRAME void take_sample(void)
{
	static ucontext_t context;
	extern void *__libc_stack_end;

	getcontext(&context);
#if defined(__x86_64__)
	taken.registers[1] = context.uc_mcontext.gregs[REG_RBX];
	taken.registers[6] = taken.fp = context.uc_mcontext.gregs[REG_RBP];
	taken.registers[7] = taken.sp = context.uc_mcontext.gregs[REG_RSP];
	taken.registers[8] = taken.chain[0] = context.uc_mcontext.gregs[REG_RIP];
#else
	memcpy(taken.registers, context.uc_mcontext.regs, sizeof context.uc_mcontext.regs);
	taken.fp = taken.registers[29];
	taken.registers[31] = taken.sp = context.uc_mcontext.sp;
	taken.registers[32] = taken.chain[0] = taken.registers[30];
#endif
	taken.stack_size = (uintptr_t)__libc_stack_end - taken.sp;
	assert_true(taken.stack_size < sizeof taken.stack);
	for (size_t i = 0; i < taken.stack_size; i++)
		taken.stack[1 + i] = ((const volatile char *)taken.sp)[i];
	const uint64_t *record = (const uint64_t *)taken.fp;

	for (size_t i = 1; i < COUNT_OF(taken.chain); i++, record = (const uint64_t *)record[0])
		taken.chain[i] = record[1];
	taken.expected_count = backtrace(taken.expected, FRAME_LIMIT);
	/* A sanitizer puts its own backtrace in front. */
	if ((uintptr_t)taken.expected[1] != taken.chain[1])
		memmove(taken.expected, taken.expected + 1,
			--taken.expected_count * sizeof *taken.expected);
	KEEP_FRAME();
}

static FRAME void recurse(int depth)
{
	if (depth > 1)
		recurse(depth - 1);
	else
		take_sample();
	KEEP_FRAME();
}

static struct unwind_sample sample_of(size_t stack_size, size_t chain_length)
{
	uint64_t mask = unwind_register_mask(UNWIND_NATIVE);

	return (struct unwind_sample){
		UNWIND_NATIVE,
		PERF_SAMPLE_REGS_ABI_64,
		mask,
		{ (const char *)taken.registers, 8 * (size_t)__builtin_popcountll(mask) },
		{ taken.stack + 1, stack_size },
		{ (const char *)taken.chain, 8 * chain_length },
	};
}

static struct unwind_result unwind(struct unwind_sample sample, size_t limit)
{
	return unwind_stack(&sample, locate, NULL, frames, limit);
}

static void assert_true_frames(struct unwind_result result)
{
	assert_in_range(result.count, 1, taken.expected_count);
	assert_int_equal(result.truncated, result.count < taken.expected_count);
	assert_int_equal(frames[0], taken.chain[0]);
	for (size_t i = 1; i < result.count; i++)
		assert_int_equal(frames[i], (uintptr_t)taken.expected[i] - 1);
}

TEST(agrees_with_the_c_library)
{
	recurse(DEPTH);
	struct unwind_result result = unwind(sample_of(taken.stack_size, 0), FRAME_LIMIT);

	assert_false(result.truncated);
	assert_true_frames(result);
}

TEST(a_short_copy_or_a_limit_gives_a_true_part_marked_as_cut)
{
	recurse(DEPTH);
	for (size_t size = 0; size < taken.stack_size; size += 3)
		assert_true_frames(unwind(sample_of(size, 0), FRAME_LIMIT));
	for (size_t limit = 1; limit <= taken.expected_count; limit++) {
		struct unwind_result result = unwind(sample_of(taken.stack_size, 0), limit);

		assert_int_equal(result.count, limit);
		assert_true_frames(result);
	}
}

TEST(the_kernels_chain_continues_a_short_copy)
{
	recurse(DEPTH);
	for (size_t size = 0; size < taken.stack_size; size += 4) {
		struct unwind_result result =
			unwind(sample_of(size, COUNT_OF(taken.chain)), FRAME_LIMIT);

		assert_true(result.count >= COUNT_OF(taken.chain));
		assert_true_frames(result);
	}
}

TEST(a_chain_that_disagrees_with_the_copy_is_not_used)
{
	recurse(DEPTH);
	size_t size = taken.fp + 16 - taken.sp;

	taken.chain[1] = taken.chain[2];
	struct unwind_result result = unwind(sample_of(size, COUNT_OF(taken.chain)), FRAME_LIMIT);

	assert_int_equal(result.count, 2);
	assert_true_frames(result);
}

TEST(frame_pointers_lead_through_code_with_no_cfi)
{
	recurse(DEPTH);
	unwind(sample_of(0, 0), 1);
	struct cfi *own = mappings.items[0].cfi;

	mappings.items[0].cfi = NULL;
	struct unwind_result result = unwind(sample_of(taken.stack_size, 0), DEPTH + 2);

	mappings.items[0].cfi = own;
	assert_int_equal(result.count, DEPTH + 2);
	assert_true_frames(result);
}

static void on_signal(int number __attribute__((unused)))
{
	recurse(DEPTH);
	KEEP_FRAME();
}

TEST(a_signal_frame_leads_to_the_interrupted_instruction)
{
	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = on_signal }, NULL);
	raise(SIGUSR1);
	struct unwind_result result = unwind(sample_of(taken.stack_size, 0), FRAME_LIMIT);

	/* After take_sample, the recursion and the handler come two that are no return addresses.
	 */
	frames[DEPTH + 2]--;
	frames[DEPTH + 3]--;
	assert_false(result.truncated);
	assert_true_frames(result);
}

TEST(a_kernel_thread_has_no_user_stack)
{
	struct unwind_result result = unwind((struct unwind_sample){ UNWIND_NATIVE }, FRAME_LIMIT);

	assert_int_equal(result.count, 0);
	assert_false(result.truncated);
}

static struct cfi *open_bytes(struct str bytes)
{
	FILE *file = tmpfile();

	assert_true(file_write_all(fileno(file), bytes));
	struct cfi *cfi = cfi_open(fileno(file));

	/* What happens to the file afterwards must not matter. */
	assert_int_equal(ftruncate(fileno(file), 0), 0);
	fclose(file);
	return cfi;
}

static struct unwind_result unwind_with_own_file(struct str bytes)
{
	struct cfi *own = mappings.items[0].cfi;

	mappings.items[0].cfi = open_bytes(bytes);
	struct unwind_result result = unwind(sample_of(taken.stack_size, 0), FRAME_LIMIT);

	cfi_close(mappings.items[0].cfi);
	mappings.items[0].cfi = own;
	return result;
}

TEST(a_file_needs_no_section_headers_and_may_shrink)
{
	SCOPED(buf_free) struct buf file = { 0 };

	recurse(DEPTH);
	unwind(sample_of(0, 0), 1);
	assert_true(file_read(&file, "/proc/self/exe"));
	Elf64_Ehdr *header = (Elf64_Ehdr *)file.data;

	header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
	struct unwind_result result = unwind_with_own_file(buf_str(&file));

	assert_false(result.truncated);
	assert_true_frames(result);
}

TEST(damaged_cfi_keeps_the_sampled_frame)
{
	SCOPED(buf_free) struct buf file = { 0 };
	uint64_t seed = 1, start = 0;

	recurse(DEPTH);
	unwind(sample_of(0, 0), 1);
	assert_null(open_bytes(STR("#!/bin/sh\n")));
	assert_true(file_read(&file, "/proc/self/exe"));
	const Elf64_Ehdr *header = (const Elf64_Ehdr *)file.data;
	const Elf64_Phdr *segments = (const Elf64_Phdr *)(file.data + header->e_phoff);

	for (int i = 0; i < header->e_phnum; i++)
		if (segments[i].p_type == PT_GNU_EH_FRAME)
			start = segments[i].p_offset;
	for (int round = 0; round < 300; round++) {
		file.data[start + unit_random(&seed) % 4096] = (char)unit_random(&seed);
		struct str part = { file.data,
				    round % 8 ? file.len : unit_random(&seed) % file.len };

		assert_true(unwind_with_own_file(part).count > 0);
		assert_int_equal(frames[0], taken.chain[0]);
	}
}

RUN_TESTS(cmocka_unit_test(agrees_with_the_c_library),
	  cmocka_unit_test(a_short_copy_or_a_limit_gives_a_true_part_marked_as_cut),
	  cmocka_unit_test(the_kernels_chain_continues_a_short_copy),
	  cmocka_unit_test(a_chain_that_disagrees_with_the_copy_is_not_used),
	  cmocka_unit_test(frame_pointers_lead_through_code_with_no_cfi),
	  cmocka_unit_test(a_signal_frame_leads_to_the_interrupted_instruction),
	  cmocka_unit_test(a_kernel_thread_has_no_user_stack),
	  cmocka_unit_test(a_file_needs_no_section_headers_and_may_shrink),
	  cmocka_unit_test(damaged_cfi_keeps_the_sampled_frame))
