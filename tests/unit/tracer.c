#include "trace/tracer.h"

#include <errno.h>

#include "unit.h"

#define COMMON                                                                 \
	"\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n" \
	"\tfield:int common_pid;\toffset:4;\tsize:4;\tsigned:1;\n\n"
#define FIELD(declaration, offset, size, sign) \
	"\tfield:" declaration ";\toffset:" #offset ";\tsize:" #size ";\tsigned:" #sign ";\n"
#define INT_N FIELD("int n", 8, 4, 1)
#define LONG_N FIELD("unsigned long n", 8, 8, 0)
#define HEAD "0100000007000000"

static const char *function_name = "wake";

static const char *name_function(void *context, uint64_t *address)
{
	(void)context;
	if (*address >> 8 != 0x10)
		return NULL;
	*address = 0x1000;
	return function_name;
}

static struct tracer *tracer_for(const char *fields, const char *print_format, bool raw)
{
	AUTO_FREE char *file = xasprintf(
		"name: probe\nID: 1\nformat:\n" COMMON "%s\nprint fmt: %s\n", fields, print_format);
	struct tracer *tracer = tracer_new(raw, name_function, NULL);

	tracer_add_format(tracer, STR("test:probe"), STR("test"), str_of(file), 8);
	tracer_add_string(tracer, 0x2000, STR("Start context switch"));
	return tracer;
}

static void assert_decodes(struct tracer *tracer, const char *payload, const char *expected)
{
	struct str decoded;
	struct err err;

	assert_true(tracer_decode(tracer, STR("test:probe"), str_of(payload), &decoded, &err));
	assert_str(decoded, expected);
}

TEST(payloads_are_shown_as_their_formats_say)
{
	static const struct {
		const char *fields, *print_format, *payload, *expected;
	} cases[] = {
		{ INT_N, "\"n=%d\", REC->n", "feffffff", "n=-2\tn=-2" },
		{ INT_N, "\"n=%03d 100%%\", REC->n", "feffffff", "n=-02 100%\tn=-02;n/raw=-2" },
		{ INT_N, "\"[%4u] %c\", REC->n, REC->n", "41000000", "[  65] A\tn=65" },
		{ INT_N, "\"%hhx by %d\", REC->n, REC->common_pid", "1a020000",
		  "1a by 7\tn=1a;n/raw=538" },
		{ FIELD("short n", 8, 2, 1), "\"%d\", REC->n", "ffff", "-1\tn=-1" },
		{ LONG_N, "\"n: 0x%08lx\", ((unsigned long)(REC->n))", "1f00000000000000",
		  "n: 0x0000001f\tn=0x0000001f;n/raw=31" },
		{ LONG_N, "\"%pS\", (void *)REC->n", "2010000000000000",
		  "wake+0x20\tn=wake+0x20;n/raw=4128" },
		{ LONG_N, "\"%s\", REC->n", "0020000000000000",
		  "Start context switch\tn=Start context switch;n/raw=8192" },
		{ LONG_N, "\"twice=%lu\", REC->n * 2", "0300000000000000", "twice=6\tn=3" },
		{ INT_N, "\"dev %d,%d\", REC->n >> 20, REC->n & 0xfffff", "10008000",
		  "dev 8,16\tn=8,16;n/raw=8388624" },
		{ INT_N, "\"x%s\", REC->n ? \" (\" : \"\"", "01000000", "x (\tn=1" },
		{ INT_N,
		  "\"n=%s%s\", __print_flags(REC->n & 3, \"|\", { 1, \"S\" }, { 2, \"D, \\\"\" }), REC->n & 4 ? \"+\" : \"\"",
		  "05000000", "n=S+\tn=S+;n/raw=5" },
		{ FIELD("char comm[8]", 8, 8, 0), "\"comm=%s\\n\", REC->comm", "6120623b09ff0078",
		  "comm=a b;\\t\\xff\tcomm=a b\\x3b\\t\\xff" },
		{ FIELD("__data_loc char[] path", 8, 4, 0), "\"\\\"%s\\\"\", __get_str(path)",
		  "0c0003002f7800", "\"/x\"\tpath=/x" },
		{ FIELD("__rel_loc char[] path", 8, 4, 0), "\"%s\", __get_rel_str(path)",
		  "000003002f7800", "/x\tpath=/x" },
		{ FIELD("int v[2]", 8, 8, 1), "\"(%d, %d)\", REC->v[0], REC->v[1]",
		  "01000000ffffffff", "(1, -1)\tv={1,-1}" },
		{ FIELD("u8 ip[4]", 8, 4, 0), "\"at %pI4\", REC->ip", "7f000001",
		  "at 127.0.0.1\tip=127.0.0.1" },
		/* Formats that cannot be printed, and payloads that do not fit theirs. */
		{ INT_N, "\"%s\", kernel_only(REC->n)", "05000000", "n=5\tn=5" },
		{ INT_N FIELD("u8 v[1]", 12, 1, 0), "\"%s\", __print_hex(REC->v, REC->n)",
		  "0000007f01", "n=2130706432 v={1}\tn=2130706432;v={1}" },
		{ INT_N, "\"%d %d\", REC->n", "05000000", "n=5\tn=5" },
		{ INT_N FIELD("int m", 12, 4, 1), "\"%d %d\", REC->n, REC->m", "05000000",
		  "n=5\tn=5" },
		{ FIELD("__data_loc char[] path", 8, 4, 0), "\"%s\", __get_str(path)", "f0ffffff",
		  "\t" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct tracer *tracer = tracer_for(cases[i].fields, cases[i].print_format, false);
		AUTO_FREE char *payload = xasprintf(HEAD "%s", cases[i].payload);

		assert_decodes(tracer, payload, cases[i].expected);
		assert_decodes(tracer, payload, cases[i].expected);
		tracer_free(tracer);
	}
}

TEST(raw_uses_no_print_format)
{
	struct tracer *tracer =
		tracer_for(INT_N FIELD("void * p", 16, 8, 0), "\"%x\", REC->n", true);

	assert_decodes(tracer, HEAD "1F000000000000001000000000000000",
		       "n=31 p=0x10\tn=31;p=0x10;p/raw=16");
	tracer_free(tracer);
}

TEST(names_are_asked_for_again_once_they_have_changed)
{
	struct tracer *tracer = tracer_for(LONG_N, "\"%ps\", REC->n", false);

	assert_decodes(tracer, HEAD "0010000000000000", "wake\tn=wake;n/raw=4096");
	function_name = "sleep";
	tracer_forget(tracer);
	assert_decodes(tracer, HEAD "0010000000000000", "sleep\tn=sleep;n/raw=4096");
	tracer_free(tracer);
}

TEST(more_values_than_are_remembered_all_come_out_right)
{
	struct tracer *tracer = tracer_for(INT_N, "\"next=%d\", REC->n + 1", false);

	for (unsigned n = 0; n < 10000; n++) {
		AUTO_FREE char *payload = xasprintf(HEAD "%02x%02x0000", n & 0xff, n >> 8);
		AUTO_FREE char *expected = xasprintf("next=%u\tn=%u", n + 1, n);

		assert_decodes(tracer, payload, expected);
	}
	tracer_free(tracer);
}

TEST(what_cannot_be_decoded_is_refused)
{
	static const char *const bad[] = { HEAD "0", HEAD "0g", "0x" HEAD, HEAD "00:0" };
	struct tracer *tracer = tracer_for(INT_N, "\"%d\", REC->n", false);
	struct str decoded;
	struct err err;

	for (size_t i = 0; i < COUNT_OF(bad); i++) {
		assert_false(
			tracer_decode(tracer, STR("test:probe"), str_of(bad[i]), &decoded, &err));
		assert_int_equal(err.code, EINVAL);
	}
	tracer_add_format(tracer, STR("test:junk"), STR("test"),
			  STR("name: junk\nformat: ?\nprint fmt: "), 8);
	assert_false(tracer_decode(tracer, STR("test:junk"), STR(HEAD), &decoded, &err));
	assert_contains(err.text, "cannot be read");
	assert_false(tracer_decode(tracer, STR("test:other"), STR(HEAD), &decoded, &err));
	assert_contains(err.text, "no #format line for test:other");
	assert_true(tracer_decode(tracer, STR("test:other"), STR(HEAD), &decoded, &err));
	assert_str(decoded, "\t");
	tracer_free(tracer);
}

RUN_TESTS(cmocka_unit_test(payloads_are_shown_as_their_formats_say),
	  cmocka_unit_test(raw_uses_no_print_format),
	  cmocka_unit_test(names_are_asked_for_again_once_they_have_changed),
	  cmocka_unit_test(more_values_than_are_remembered_all_come_out_right),
	  cmocka_unit_test(what_cannot_be_decoded_is_refused))
