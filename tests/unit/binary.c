/* The test's own executable is the subject: whole, damaged, and changed while it is open. */
#include "binary/binary.h"

#include <errno.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "binary/alias.h"
#include "binary/elffile.h"
#include "binary/spans.h"
#include "binary/strtab.h"
#include "unit.h"

static __attribute__((noinline)) int landmark(int x)
{
	return x * x + 1;
}

static int take_bias(struct dl_phdr_info *object, size_t size, void *bias)
{
	(void)size;
	*(uint64_t *)bias = object->dlpi_addr;
	return 1;
}

static uint64_t landmark_vaddr(void)
{
	uint64_t bias = 0;

	dl_iterate_phdr(take_bias, &bias);
	return (uintptr_t)landmark - bias;
}

static int file_with(struct str bytes)
{
	int fd = memfd_create("subject", MFD_CLOEXEC);

	assert_true(file_write_all(fd, bytes));
	return fd;
}

static int copy_of_self(void)
{
	SCOPED(buf_free) struct buf image = { 0 };

	assert_true(file_read(&image, "/proc/self/exe"));
	return file_with(buf_str(&image));
}

TEST(a_function_is_one_object_for_all_its_addresses_also_after_release)
{
	struct binary *binary = binary_new(copy_of_self(), -1);

	binary_release(binary);
	assert_int_equal(binary_fd(binary), -1);
	const struct function *function = binary_function_at_vaddr(binary, landmark_vaddr());

	assert_str(function->name, "landmark");
	assert_ptr_equal(binary_function_at(binary, function->offset + function->size - 1),
			 function);
	assert_ptr_not_equal(binary_function_at(binary, function->offset + function->size),
			     function);
	binary_free(binary);
}

TEST(a_file_that_changes_while_it_is_open_gives_no_names)
{
	for (int truncates = 0; truncates < 2; truncates++) {
		int fd = copy_of_self();
		struct binary *binary = binary_new(fd, -1);

		assert_int_equal(truncates ? ftruncate(fd, 100)
					   : futimens(fd, (struct timespec[]){ { 1 }, { 1 } }),
				 0);
		assert_true(binary_has_changed(binary));
		assert_null(binary_function_at_vaddr(binary, landmark_vaddr()));
		binary_free(binary);
	}
}

static void count_function(const struct function *function, void *count)
{
	*(size_t *)count += function->size > 0;
}

TEST(damage_to_headers_and_tables_does_no_harm)
{
	SCOPED(buf_free) struct buf image = { 0 };
	size_t functions = 0;
	uint64_t seed = 1;

	assert_true(file_read(&image, "/proc/self/exe"));
	const Elf64_Ehdr *file = (const void *)image.data;
	const Elf64_Shdr *sections = (const void *)(image.data + file->e_shoff);

	for (int round = 0; round < 300; round++) {
		int fd = file_with(buf_str(&image));

		for (int wound = 0; wound < 40; wound++) {
			const Elf64_Shdr *section = &sections[unit_random(&seed) % file->e_shnum];
			uint64_t at =
				wound % 4 ? section->sh_offset +
						    unit_random(&seed) % (section->sh_size + 1)
					  : file->e_shoff + unit_random(&seed) % (file->e_shnum *
										  sizeof *section);
			char byte = (char)unit_random(&seed);

			assert_int_equal(pwrite(fd, &byte, 1, (off_t)(wound ? at : at % 1024)), 1);
		}
		elffile_identity(fd);
		struct binary *binary = binary_new(fd, -1);

		if (!binary)
			continue;
		binary_each_function(binary, count_function, &functions);
		for (uint64_t offset = 0; offset < 2 * landmark_vaddr(); offset += 61) {
			const struct function *function = binary_function_at_vaddr(binary, offset);

			assert_true(!function || offset - function->vaddr < function->size);
			binary_variable_at_vaddr(binary, offset);
		}
		binary_release(binary);
		binary_free(binary);
	}
	assert_true(functions > 0);
}

TEST(a_stamp_tells_apart_files_of_one_size_and_time)
{
	AUTO_CLOSE int one = file_with(STR("one"));
	AUTO_CLOSE int two = file_with(STR("two"));
	const struct timespec times[] = { { 1 }, { 1 } };

	futimens(one, times);
	futimens(two, times);
	struct identity identity = elffile_identity(one);

	assert_false(identity.is_build_id);
	assert_true(elffile_matches(one, str_of(identity.text)));
	assert_false(elffile_matches(two, str_of(identity.text)));
	assert_false(elffile_matches(one, STR("unknown")));
	assert_null(binary_new(dup(one), -1));
}

TEST(only_regular_files_are_opened)
{
	char path[] = "/tmp/pmupipe-unit.XXXXXX";
	AUTO_CLOSE int root = open(mkdtemp(path), O_PATH | O_CLOEXEC);

	assert_int_equal(mkfifoat(root, "fifo", 0600), 0);
	assert_int_equal(elffile_open(root, "/fifo"), -1);
	assert_int_equal(errno, EINVAL);
	assert_int_equal(elffile_open(AT_FDCWD, "/dev/null"), -1);
	assert_int_equal(errno, EINVAL);
	unlinkat(root, "fifo", 0);
	rmdir(path);
}

TEST(a_large_string_table_is_read_only_where_it_is_asked)
{
	enum { SIZE = 1 << 20, LONG_NAME = 70000 };
	SCOPED(buf_free) struct buf bytes = { 0 };

	buf_add_repeated(&bytes, '\0', SIZE);
	memcpy(bytes.data + 600000, "short", sizeof "short");
	memset(bytes.data + 100000, 'x', LONG_NAME);
	memset(bytes.data + SIZE - 3, 'y', 3);
	AUTO_CLOSE int fd = file_with(buf_str(&bytes));
	SCOPED(strtab_close) struct strtab table = { fd, 0, SIZE };

	assert_str(strtab_get(&table, 600000), "short");
	assert_true(table.window.len < 4096);
	assert_int_equal(strtab_get(&table, 100000).len, LONG_NAME);
	assert_int_equal(strtab_get(&table, SIZE - 3).len, 0);
	assert_int_equal(strtab_get(&table, SIZE + 1).len, 0);
}

TEST(spans_sort_stably_on_any_bits)
{
	struct spans spans = { 0 };
	uint64_t seed = 2;

	for (uint32_t index = 0; index < 5000; index++)
		array_push(&spans, (struct span){ (uint64_t)(unit_random(&seed) % 50)
							  << unit_random(&seed) % 59,
						  1, index });
	spans_sort(&spans);
	for (size_t i = 1; i < spans.count; i++) {
		struct span before = spans.items[i - 1], span = spans.items[i];

		assert_true(before.start < span.start ||
			    (before.start == span.start && before.index < span.index));
		if (before.start < span.start)
			assert_int_equal(spans_rank(&spans, span.start - 1), i);
	}
	array_free(&spans);
}

TEST(the_known_alias_wins_in_either_order)
{
	const struct alias pairs[][2] = {
		{ { STR("malloc"), LINKAGE_GLOBAL }, { STR("__GI___libc_malloc"), LINKAGE_LOCAL } },
		{ { STR("read"), LINKAGE_WEAK }, { STR("__read"), LINKAGE_GLOBAL } },
		{ { STR("free"), LINKAGE_GLOBAL }, { STR("cfree"), LINKAGE_OLD_VERSION } },
		{ { STR("memcmp"), LINKAGE_GLOBAL }, { STR("bcmp"), LINKAGE_WEAK } },
		{ { STR("open"), LINKAGE_WEAK }, { STR("open64"), LINKAGE_WEAK } },
		{ { STR("__memmove_erms"), LINKAGE_LOCAL },
		  { STR("__memcpy_erms"), LINKAGE_LOCAL } },
		{ { STR("__schedule"), LINKAGE_LOCAL },
		  { STR("__sched_text_start"), LINKAGE_GLOBAL } },
	};

	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		assert_true(alias_is_better(pairs[i][0], pairs[i][1]));
		assert_false(alias_is_better(pairs[i][1], pairs[i][0]));
	}
}

RUN_TESTS(cmocka_unit_test(a_function_is_one_object_for_all_its_addresses_also_after_release),
	  cmocka_unit_test(a_file_that_changes_while_it_is_open_gives_no_names),
	  cmocka_unit_test(damage_to_headers_and_tables_does_no_harm),
	  cmocka_unit_test(a_stamp_tells_apart_files_of_one_size_and_time),
	  cmocka_unit_test(only_regular_files_are_opened),
	  cmocka_unit_test(a_large_string_table_is_read_only_where_it_is_asked),
	  cmocka_unit_test(spans_sort_stably_on_any_bits),
	  cmocka_unit_test(the_known_alias_wins_in_either_order))
