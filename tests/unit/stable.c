#include "hist/stable.h"

#include "unit.h"

static void check(void (*stabilize)(struct buf *, struct str), const char *const cases[][2],
		  size_t count)
{
	for (size_t i = 0; i < count; i++) {
		SCOPED(buf_free) struct buf out = { 0 };

		stabilize(&out, str_of(cases[i][0]));
		assert_string_equal(buf_text(&out), cases[i][1] ?: cases[i][0]);
	}
}

TEST(a_function_loses_what_a_build_adds)
{
	static const char *const cases[][2] = {
		{ "f.isra.0", "f" },
		{ "f.constprop.0.isra.1.cold", "f" },
		{ "f.__uniq.1234.llvm.8AB3", "f" },
		{ "helper.part.0@util.c#2", "helper" },
		{ "memcpy@@GLIBC_2.14", "memcpy" },
		{ "ns::f(int) [clone .isra.0] [clone .cold]", "ns::f(int)" },
		{ "core::fmt::write::h0123456789abcdef", "core::fmt::write" },
		{ "<std[5d1e0a8c3b7f9e21]::File as core[aa1e0a8c3b7f9e2]::Drop>::drop",
		  "<std::File as core::Drop>::drop" },
		{ "0x1a2b0@9f2c41aa", "[unnamed]" },
		{ "puts@plt" },
		{ "[unknown]" },
		{ "hash::hadd" },
		{ "main.part" },
		{ "main.func1.2" },
		{ "vector<int[4]>::operator[]" },
		{ "JS:*parse node_modules/@babel/parser.js:1",
		  "JS:parse node_modules/@babel/parser.js" },
		{ "JS:^ node:zlib:164:24", "JS: node:zlib" },
		{ "LazyCompile:~f a.js:3", "JS:f a.js" },
		{ "JS::Evaluate" },
		{ ".cold" },
		{ "" },
	};

	check(stable_sym, cases, COUNT_OF(cases));
}

TEST(a_file_loses_its_version)
{
	static const char *const cases[][2] = {
		{ "libsqlite3.so.0.8.6", "libsqlite3.so" },
		{ "libc-2.31.so", "libc.so" },
		{ "libLLVM-14.so.1", "libLLVM.so" },
		{ "libpython3.11.so.1.0", "libpython3.so" },
		{ "librustc_driver-5d1e0a8c3b7f9e21.so", "librustc_driver.so" },
		{ "_json.cpython-311-x86_64-linux-gnu.so", "_json.so" },
		{ "ld-linux-x86-64.so.2", "ld-linux-x86-64.so" },
		{ "python3.11", "python3" },
		{ "libx264.so" },
		{ "[kernel.kallsyms]" },
		{ "cc1" },
		{ "1" },
		{ "" },
	};

	check(stable_dso, cases, COUNT_OF(cases));
}

RUN_TESTS(cmocka_unit_test(a_function_loses_what_a_build_adds),
	  cmocka_unit_test(a_file_loses_its_version))
