/* cmocka, the headers that it needs before it, and checks on our own types. */
#pragma once
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buf.h"
#include "base/mem.h"

/* cmocka has a macro of this name too. */
#pragma push_macro("fail")
#undef fail
#include <cmocka.h>
#pragma pop_macro("fail")

#define TEST(name) static void name(void **state __attribute__((unused)))

#define RUN_TESTS(...)                                                           \
	int main(void)                                                           \
	{                                                                        \
		const struct CMUnitTest tests[] = { __VA_ARGS__ };               \
		return cmocka_run_group_tests_name(__FILE__, tests, NULL, NULL); \
	}

#define assert_str(actual, expected)                     \
	do {                                             \
		AUTO_FREE char *text_ = str_dup(actual); \
		assert_string_equal(text_, expected);    \
	} while (0)

#define assert_contains(text, part)                      \
	do {                                             \
		if (!strstr(text, part))                 \
			assert_string_equal(text, part); \
	} while (0)

/* The same numbers on every run, for property tests. */
static inline uint32_t unit_random(uint64_t *seed)
{
	*seed = *seed * 6364136223846793005u + 1442695040888963407u;
	return (uint32_t)(*seed >> 33);
}
